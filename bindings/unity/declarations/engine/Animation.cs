// The part of the API of Unity 2022.3 and 6 that the package uses: signatures alone, so that it compiles without the editor.
using UnityEngine.Playables;

namespace UnityEngine
{
    public class Animator : Behaviour
    {
        public extern RuntimeAnimatorController runtimeAnimatorController { get; set; }
        public extern AnimatorCullingMode cullingMode { get; set; }
        public extern bool applyRootMotion { get; set; }
        public extern bool fireEvents { get; set; }
        public extern bool hasTransformHierarchy { get; }
        public extern bool isHuman { get; }
        public extern Transform GetBoneTransform(HumanBodyBones humanBoneId);
    }

    public class RuntimeAnimatorController : Object { }

    public enum AnimatorCullingMode { AlwaysAnimate }

    public enum HumanBodyBones { Hips }

    public class Motion : Object
    {
        public extern bool isLooping { get; }
    }

    public sealed class AnimationClip : Motion
    {
        public extern float length { get; }
        public extern float frameRate { get; }
        public extern bool legacy { get; }
        public extern bool humanMotion { get; }
        public extern void SampleAnimation(GameObject go, float time);
    }
}

namespace UnityEngine.Playables
{
    public interface IPlayable { }

    public interface IPlayableOutput { }

    public enum DirectorUpdateMode { Manual }

    public struct PlayableGraph
    {
        public static extern PlayableGraph Create(string name);
        public extern void SetTimeUpdateMode(DirectorUpdateMode value);
        public extern void Play();
        public extern void Evaluate(float deltaTime);
        public extern bool IsValid();
        public extern void Destroy();
    }

    public static class PlayableOutputExtensions
    {
        public static extern void SetSourcePlayable<U, V>(this U output, V value) where U : struct, IPlayableOutput where V : struct, IPlayable;
    }
}

namespace UnityEngine.Animations
{
    public struct AnimationClipPlayable : IPlayable
    {
        public static extern AnimationClipPlayable Create(PlayableGraph graph, AnimationClip clip);
        public extern void SetApplyFootIK(bool value);
    }

    public struct AnimationPlayableOutput : IPlayableOutput
    {
        public static extern AnimationPlayableOutput Create(PlayableGraph graph, string name, Animator target);
    }
}
