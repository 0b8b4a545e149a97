using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Animates its character with a graph.</summary>
    [AddComponentMenu("Sinew/Sinew Graph"), DisallowMultipleComponent]
    public sealed class SinewGraph : SinewAssetPart
    {
        /// <inheritdoc/>
        protected override string Kind => "graph";

        /// <summary>Sets a float parameter.</summary>
        public void SetFloat(string parameter, float value) =>
            Actor.SetParameter(parameter, new SinewValue { Kind = SinewValueKind.Float, Number = value });

        /// <summary>Sets an int parameter.</summary>
        public void SetInt(string parameter, int value) =>
            Actor.SetParameter(parameter, new SinewValue { Kind = SinewValueKind.Int, Integer = value });

        /// <summary>Sets a bool parameter.</summary>
        public void SetBool(string parameter, bool value) =>
            Actor.SetParameter(parameter, new SinewValue { Kind = SinewValueKind.Bool, Integer = value ? 1 : 0 });

        /// <summary>Sets a trigger.</summary>
        public void SetTrigger(string parameter) => Actor.SetParameter(parameter, new SinewValue { Kind = SinewValueKind.Trigger });

        /// <summary>Sets a choice parameter to one of its names.</summary>
        public void SetChoice(string parameter, string choice) =>
            Actor.SetParameter(parameter, new SinewValue { Kind = SinewValueKind.Name, Name = Library.Name(choice) });

        /// <summary>Plays one of the graph's clips, in a slot or else in the first.</summary>
        public void Play(string clip, string slot = null) => Actor.Play(clip, slot);

        /// <summary>Empties a slot, or else the first.</summary>
        public void Stop(string slot = null) => Actor.Stop(slot);

        /// <summary>A state's share of its layer, from 0 to 1.</summary>
        public float GetStateWeight(string state) => Actor.World.GetStateWeight(Actor.Handle, Library.Name(state));
    }
}
