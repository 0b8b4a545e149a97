using Sinew.Unity;
using UnityEngine;

namespace Sinew.Samples
{
    /// <summary>Turns a character towards a target and has its graph walk there. With no target it walks straight on.</summary>
    [RequireComponent(typeof(SinewGraph))]
    public sealed class WalkToTarget : MonoBehaviour
    {
        public Transform Target;
        public float StopDistance = 0.7f;
        public float DegreesPerSecond = 180;

        private void Update()
        {
            var way = Target == null ? transform.forward * (StopDistance + 1) : Target.position - transform.position;
            way.y = 0;
            var walks = way.magnitude > StopDistance;
            if (walks)
            {
                transform.rotation = Quaternion.RotateTowards(transform.rotation, Quaternion.LookRotation(way), DegreesPerSecond * Time.deltaTime);
            }
            var graph = GetComponent<SinewGraph>();
            if (graph.IsRunning)
            {
                graph.SetFloat("speed", walks ? 1 : 0);
            }
        }
    }
}
