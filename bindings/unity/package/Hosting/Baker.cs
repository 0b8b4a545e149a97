using System;
using System.Collections.Generic;
using System.Linq;

namespace Sinew.Hosting
{
    /// <summary>Poses a model at a time, which rises from 0, and reads each node and curve. Node 0 has the root motion so far.</summary>
    public delegate void ClipSampler(float time, SinewTransform[] locals, float[] curves);

    /// <summary>Makes a package from a hierarchy, sampled clips, meshes and databases.</summary>
    public sealed class Baker : IDisposable
    {
        private const int MostSamples = 1 << 20;

        private readonly List<Asset> _assets = new List<Asset>();
        private readonly HashSet<string> _names = new HashSet<string>();
        private readonly string[] _joints, _curves;

        /// <summary>Begins with the skeleton. With -1, Sinew guesses which node is the hips.</summary>
        public Baker(string name, Hierarchy hierarchy, int hips, string[] curves)
        {
            (_joints, _curves) = (hierarchy.JointNames(), curves);
            _assets.Add(hierarchy.CreateSkeleton(name, hips));
        }

        /// <summary>How later clips are stored.</summary>
        public SinewEncoding Encoding { get; set; }

        /// <summary>How far encoding may move a point of skin from the samples, in metres.</summary>
        public float MaxError { get; set; } = new ClipDesc().MaxError;

        /// <summary>Samples a clip at about this rate, with both of its ends, and encodes it.</summary>
        public void AddClip(string name, float seconds, float rate, bool looping, ClipSampler sample)
        {
            if (!(seconds >= 0 && rate > 0 && seconds * rate < MostSamples))
            {
                throw new ArgumentException($"The clip \"{name}\" cannot be sampled: it lasts {seconds} s, at {rate} samples a second.");
            }
            Claim("clip", name);
            var intervals = seconds > 0 ? Math.Max(1, (int)Math.Round(seconds * rate)) : 0;
            var times = Enumerable.Range(0, intervals + 1).Select(index => index == 0 ? 0 : seconds * ((float)index / intervals)).ToArray();
            var poses = Array.ConvertAll(times, _ => new SinewTransform[_joints.Length]);
            var values = Array.ConvertAll(times, _ => new float[_curves.Length]);
            for (var index = 0; index < times.Length; index++)
            {
                sample(times[index], poses[index], values[index]);
            }

            var tracks = new List<Track>();
            void Add(SinewTrackKind kind, int joint, string curve, Array keys) => tracks.Add(
                new Track { Kind = kind, Interpolation = SinewInterpolation.Linear, Joint = (uint)joint, Name = curve, Times = times, Values = keys });
            foreach (var joint in Enumerable.Range(0, _joints.Length))
            {
                Add(SinewTrackKind.Translation, joint, null, Array.ConvertAll(poses, pose => pose[joint].Translation));
                Add(SinewTrackKind.Quaternion, joint, null, Array.ConvertAll(poses, pose => pose[joint].Rotation));
                Add(SinewTrackKind.Scale, joint, null, Array.ConvertAll(poses, pose => pose[joint].Scale));
            }
            foreach (var curve in Enumerable.Range(0, _curves.Length).Where(curve => values.Any(frame => frame[curve] != 0)))
            {
                Add(SinewTrackKind.Curve, 0, _curves[curve], Array.ConvertAll(values, frame => frame[curve]));
            }
            _assets.Add(Library.CreateClip(new ClipDesc
            {
                Axes = SinewAxes.Unity,
                Name = name,
                Skeleton = _assets[0],
                Tracks = tracks.ToArray(),
                Looping = looping,
                Encoding = Encoding,
                MaxError = MaxError,
            }));
        }

        /// <summary>
        /// Adds a mesh for cloth, in Unity's axes. Its texture coordinates count from the bottom left, and its skin indices
        /// refer to a list of nodes.
        /// </summary>
        public void AddMesh(MeshDesc mesh, Uv[] uvs, int[] bones)
        {
            if (bones.Any(node => node < 0 || node >= _joints.Length))
            {
                throw new ArgumentException($"The mesh \"{mesh.Name}\" has a bone that is missing, or is not part of the model.");
            }
            Claim("mesh", mesh.Name);
            mesh.Axes = SinewAxes.Unity;
            mesh.Uvs = Array.ConvertAll(uvs, uv => uv.Flipped);
            mesh.SkinJoints = Array.ConvertAll(bones, node => _joints[node]);
            _assets.Add(Library.CreateMesh(mesh));
        }

        /// <summary>Builds a motion database or a gait space from its JSON and the clips so far, so that the game need not.</summary>
        public void AddBuilt(IFile file) => _assets.Add(FileCache.Read(file));

        /// <summary>Writes the package. If that fails, the file that was there is left whole.</summary>
        public void Save(string path) =>
            Library.SavePackage(new PackageDesc { Assets = _assets.Select(asset => asset.Handle).ToArray() }, path);

        /// <summary>Releases all that it has made.</summary>
        public void Dispose() => _assets.ForEach(asset => asset.Dispose());

        private void Claim(string kind, string name)
        {
            if (!_names.Add($"{kind}/{name}"))
            {
                throw new ArgumentException($"More than one {kind} is called \"{name}\". Give each a name of its own.");
            }
        }
    }
}
