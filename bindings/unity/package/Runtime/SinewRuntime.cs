using System;
using System.Collections.Generic;
using System.Linq;
using Sinew.Hosting;
using UnityEngine;
using UnityEngine.LowLevel;
using UnityEngine.PlayerLoop;

namespace Sinew.Unity
{
    /// <summary>
    /// The one world that all components share. It starts on first use, and steps after Unity's animators and before
    /// LateUpdate. Use it from the main thread.
    /// </summary>
    public static class SinewRuntime
    {
        private static readonly List<SinewPart> Parts = new List<SinewPart>(), InFrame = new List<SinewPart>();
        private static UnityServices _services;
        private static Director _director;
        private static bool _partsChanged;

        /// <summary>With false, call <see cref="Step"/> yourself.</summary>
        public static bool AutoStep { get; set; } = true;

        /// <summary>Whether the world exists.</summary>
        public static bool IsRunning => _director != null;

        /// <summary>The world with its files and actors. Do not keep it across a domain reload or the end of play mode.</summary>
        public static Director Director => _director ?? Start();

        /// <summary>Runs one frame of all characters.</summary>
        public static void Step(float dt)
        {
            if (_partsChanged)
            {
                InFrame.Clear();
                InFrame.AddRange(Parts);
                _partsChanged = false;
            }
            foreach (var part in InFrame)
            {
                part.Run(isBefore: true);
            }
            Director.Step(dt);
            foreach (var part in InFrame)
            {
                part.Run(isBefore: false);
            }
        }

        /// <summary>Frees the world and all native memory. Components start again when they are next enabled.</summary>
        public static void Shutdown()
        {
            if (_director == null)
            {
                return;
            }
            Application.quitting -= Shutdown;
            EditLoop(isStepped: false);
            _director.Dispose();
            _services.Dispose();
            (_director, _services) = (null, null);
            Parts.Clear();
            _partsChanged = true;
        }

        internal static void Track(SinewPart part, bool isJoined)
        {
            if (isJoined)
            {
                Parts.Add(part);
            }
            else
            {
                Parts.Remove(part);
            }
            _partsChanged = true;
        }

        // Statics outlive play mode when domain reloading is turned off.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void Reset()
        {
            Shutdown();
            AutoStep = true;
        }

        private static Director Start()
        {
            _services = new UnityServices();
            _director = new Director(_services);
            Application.quitting += Shutdown;
            EditLoop(isStepped: true);
            return _director;
        }

        private static void Tick()
        {
            if (AutoStep && IsRunning && Application.isPlaying)
            {
                Step(Time.deltaTime);
            }
        }

        private static void EditLoop(bool isStepped)
        {
            var loop = PlayerLoop.GetCurrentPlayerLoop();
            var stage = Array.FindIndex(loop.subSystemList, system => system.type == typeof(PreLateUpdate));
            if (stage < 0)
            {
                Debug.LogWarning("The player loop has no PreLateUpdate, so call SinewRuntime.Step yourself.", null);
                return;
            }
            var systems = loop.subSystemList[stage].subSystemList.Where(system => system.type != typeof(SinewRuntime)).ToList();
            if (isStepped)
            {
                var scripts = systems.FindIndex(system => system.type == typeof(PreLateUpdate.ScriptRunBehaviourLateUpdate));
                systems.Insert(scripts < 0 ? systems.Count : scripts, new PlayerLoopSystem { type = typeof(SinewRuntime), updateDelegate = Tick });
            }
            loop.subSystemList[stage].subSystemList = systems.ToArray();
            PlayerLoop.SetPlayerLoop(loop);
        }
    }
}
