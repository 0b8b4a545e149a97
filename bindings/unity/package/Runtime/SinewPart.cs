using System;
using Sinew.Hosting;
using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>
    /// A component that works while both it and its character are enabled, whichever comes first. If Sinew refuses something of
    /// it, it logs why and stops until it is enabled again.
    /// </summary>
    [RequireComponent(typeof(SinewCharacter))]
    public abstract class SinewPart : MonoBehaviour
    {
        [NonSerialized] private Actor _actor;
        [NonSerialized] private bool _isEnabled;

        /// <summary>Whether it is at work.</summary>
        public bool IsRunning => _actor != null && _actor.IsAlive;

        /// <summary>Its character's side in the world. This throws unless it is running.</summary>
        public Actor Actor => IsRunning ? _actor : throw new InvalidOperationException($"The {GetType().Name} of \"{name}\" is not running.");

        internal void TryJoin()
        {
            if (_isEnabled && _actor == null && TryGetComponent<SinewCharacter>(out var character) && character.IsRunning)
            {
                _actor = character.Actor;
                SinewRuntime.Track(this, isJoined: true);
                try
                {
                    Join();
                }
                catch (Exception refusal) when (IsRefusal(refusal))
                {
                    Fail(refusal);
                }
            }
        }

        internal void Run(bool isBefore)
        {
            try
            {
                if (IsRunning && isBefore)
                {
                    BeforeFrame();
                }
                else if (IsRunning)
                {
                    AfterFrame();
                }
            }
            catch (Exception exception)
            {
                Fail(exception);
            }
        }

        internal void Quit()
        {
            if (_actor == null)
            {
                return;
            }
            try
            {
                if (IsRunning)
                {
                    Leave();
                }
            }
            catch (Exception refusal) when (IsRefusal(refusal))
            {
                Debug.LogError($"{name}: {refusal.Message}", this);
            }
            _actor = null;
            SinewRuntime.Track(this, isJoined: false);
            Release();
        }

        /// <summary>Adds it to the actor.</summary>
        protected virtual void Join()
        {
        }

        /// <summary>Takes it off the actor, which still exists. This also comes after a join that failed.</summary>
        protected virtual void Leave()
        {
        }

        /// <summary>Frees what it has made in Unity. The world may be gone already.</summary>
        protected virtual void Release()
        {
        }

        /// <summary>Hands its inputs to the world.</summary>
        protected virtual void BeforeFrame()
        {
        }

        /// <summary>Takes its results from the world.</summary>
        protected virtual void AfterFrame()
        {
        }

        /// <summary>Unity's message.</summary>
        protected void OnEnable()
        {
            _isEnabled = true;
            TryJoin();
        }

        /// <summary>Unity's message.</summary>
        protected void OnDisable()
        {
            _isEnabled = false;
            Quit();
        }

        private static bool IsRefusal(Exception exception) => exception is SinewException || exception is ArgumentException;

        private void Fail(Exception exception)
        {
            if (IsRefusal(exception))
            {
                Debug.LogError($"{name}: {GetType().Name}: {exception.Message}", this);
            }
            else
            {
                Debug.LogException(exception, this);
            }
            Quit();
        }
    }
}
