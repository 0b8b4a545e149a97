using System;
using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>A component that gives its character one asset. To change the asset, disable it first.</summary>
    public abstract class SinewAssetPart : SinewPart
    {
        /// <summary>The JSON asset, or a package that holds it.</summary>
        [Tooltip("The JSON asset, or a package that holds it.")]
        public SinewFile File;

        /// <summary>The asset's name, if the file has several of its kind.</summary>
        [Tooltip("The asset's name, if the file has several of its kind.")]
        public string AssetName;

        // What was added, since the fields may be edited while it runs.
        [NonSerialized] private SinewFile _file;
        [NonSerialized] private string _name;

        /// <summary>The kind of asset, as its JSON states it.</summary>
        protected abstract string Kind { get; }

        /// <summary>Finds the asset that was added. Its handle changes when its file is reloaded.</summary>
        protected SinewAsset FindAsset() => SinewRuntime.Director.Files.Find(_file, Kind, _name);

        /// <inheritdoc/>
        protected override void Join()
        {
            _file = null;
            if (File == null)
            {
                throw new ArgumentException("It has no file.");
            }
            Actor.World.AddComponent(Actor.Handle, SinewRuntime.Director.Files.Find(File, Kind, AssetName));
            (_file, _name) = (File, AssetName);
        }

        /// <inheritdoc/>
        protected override void Leave()
        {
            try
            {
                if (_file is object)
                {
                    Actor.World.RemoveComponent(Actor.Handle, FindAsset());
                }
            }
            catch (SinewException refusal) when (refusal.Error == SinewError.NotFound)
            {
                // Another asset of its kind has taken its place.
            }
        }
    }
}
