// What the pages' C# fragments assume.

using System.Threading.Tasks;
// docs/csharp.md csharp 1 head

namespace Plain
{
    using Sinew;

    // docs/csharp.md csharp 2 head

    static class Game
    {
        static void Start()
        {
            // docs/csharp.md csharp 1 tail
        }

        static void Step(World world, float dt, IJobs jobs)
        {
            // docs/csharp.md csharp 2 tail
        }
    }
}

namespace InUnity
{
    using Sinew;
    using Sinew.Unity;

    sealed class Player : UnityEngine.MonoBehaviour
    {
        void Start()
        {
            // docs/unity.md csharp 1
        }

        void PlayStepSound() { }
    }
}
