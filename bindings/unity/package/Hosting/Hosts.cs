using System.Collections.Generic;

namespace Sinew.Hosting
{
    /// <summary>Where an actor's pose comes from.</summary>
    public enum PoseSource
    {
        /// <summary>Sinew's graph, clips or interactions.</summary>
        Sinew,

        /// <summary>The transforms, as the engine's animator left them. Sinew adds IK, hair and cloth.</summary>
        Animator,
    }

    /// <summary>What moves an actor.</summary>
    public enum Movement
    {
        /// <summary>Root motion moves its transform, and the game may too.</summary>
        RootMotion,

        /// <summary>Root motion goes through its character controller.</summary>
        Controller,

        /// <summary>Only the game.</summary>
        Game,
    }

    /// <summary>The engine's side of one actor.</summary>
    public interface IBody
    {
        /// <summary>Where its transform is. Setting it leaves the scale alone.</summary>
        SinewWorldTransform Place { get; set; }

        /// <summary>Moves it as far as collisions allow, and gives how far that was.</summary>
        SinewVec3 Move(SinewVec3 translation);

        /// <summary>Takes one of its events, once the frame is over.</summary>
        void Receive(in SinewEvent happened);

        /// <summary>Shows something that a frame had to work around.</summary>
        void Warn(string message);
    }

    /// <summary>The engine's batched work: its jobs, transforms and physics.</summary>
    public interface IEngine : IJobs
    {
        /// <summary>Names the actors whose nodes the next reads and writes are of: actor after actor, as their bindings list them.</summary>
        void Regroup(IReadOnlyList<Actor> read, IReadOnlyList<Actor> written);

        /// <summary>Reads local transforms. It skips a node that no longer exists.</summary>
        void ReadNodes(SinewTransform[] locals);

        /// <summary>Writes local transforms.</summary>
        void WriteNodes(SinewTransform[] locals);

        /// <summary>Casts a batch, and offers it whatever each query meets.</summary>
        void Cast(QueryBatch batch);
    }
}
