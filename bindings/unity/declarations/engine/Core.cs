// The part of the API of Unity 2022.3 and 6 that the package uses: signatures alone, so that it compiles without the editor.
using System;

namespace UnityEngine
{
    public class Object
    {
        public extern string name { get; set; }
        public extern HideFlags hideFlags { get; set; }
        public static extern void Destroy(Object obj);
        public static extern void DestroyImmediate(Object obj);
        public static extern T Instantiate<T>(T original) where T : Object;
        public static extern bool operator ==(Object x, Object y);
        public static extern bool operator !=(Object x, Object y);
    }

    public class ScriptableObject : Object
    {
        public static extern T CreateInstance<T>() where T : ScriptableObject;
    }

    public sealed class GameObject : Object
    {
        public extern GameObject(string name);
        public extern Transform transform { get; }
        public extern int layer { get; set; }
        public extern void SetActive(bool value);
        public extern T AddComponent<T>() where T : Component;
        public extern bool TryGetComponent<T>(out T component);
        public extern T[] GetComponentsInChildren<T>(bool includeInactive);
    }

    public class Component : Object
    {
        public extern Transform transform { get; }
        public extern GameObject gameObject { get; }
        public extern T GetComponent<T>();
        public extern T[] GetComponents<T>();
        public extern bool TryGetComponent<T>(out T component);
    }

    public class Behaviour : Component
    {
        public extern bool enabled { get; set; }
    }

    public class MonoBehaviour : Behaviour { }

    public class Transform : Component
    {
        public extern Vector3 position { get; set; }
        public extern Quaternion rotation { get; set; }
        public extern Vector3 localPosition { get; set; }
        public extern Quaternion localRotation { get; set; }
        public extern Vector3 localScale { get; set; }
        public extern Vector3 lossyScale { get; }
        public extern Vector3 forward { get; }
        public extern int childCount { get; }
        public extern Transform GetChild(int index);
        public extern bool IsChildOf(Transform parent);
        public extern void SetParent(Transform parent, bool worldPositionStays);
        public extern void SetPositionAndRotation(Vector3 position, Quaternion rotation);
        public extern Vector3 TransformVector(Vector3 vector);
    }

    public class Application
    {
        public static event Action quitting;
        public static extern bool isPlaying { get; }
    }

    public class Time
    {
        public static extern float deltaTime { get; }
    }

    public class Debug
    {
        public static extern void Log(object message, Object context);
        public static extern void LogWarning(object message, Object context);
        public static extern void LogError(object message, Object context);
        public static extern void LogException(Exception exception, Object context);
    }

    public struct LayerMask
    {
        public extern int value { get; }
        public static extern implicit operator LayerMask(int intVal);
    }

    public enum HideFlags { HideAndDontSave }

    public enum RuntimeInitializeLoadType { SubsystemRegistration }

    public sealed class SerializeField : Attribute { }

    public sealed class HideInInspector : Attribute { }

    public sealed class PreferBinarySerialization : Attribute { }

    public sealed class DisallowMultipleComponent : Attribute { }

    public sealed class RequireComponent : Attribute
    {
        public extern RequireComponent(Type requiredComponent);
    }

    public sealed class AddComponentMenu : Attribute
    {
        public extern AddComponentMenu(string menuName);
    }

    public sealed class CreateAssetMenuAttribute : Attribute
    {
        public extern string menuName { get; set; }
        public extern string fileName { get; set; }
    }

    public class TooltipAttribute : Attribute
    {
        public extern TooltipAttribute(string tooltip);
    }

    public sealed class RangeAttribute : Attribute
    {
        public extern RangeAttribute(float min, float max);
    }

    public class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public extern RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType);
    }
}

namespace UnityEngine.LowLevel
{
    public struct PlayerLoopSystem
    {
        public Type type;
        public PlayerLoopSystem[] subSystemList;
        public UpdateFunction updateDelegate;

        public delegate void UpdateFunction();
    }

    public class PlayerLoop
    {
        public static extern PlayerLoopSystem GetCurrentPlayerLoop();
        public static extern void SetPlayerLoop(PlayerLoopSystem loop);
    }
}

namespace UnityEngine.PlayerLoop
{
    public struct PreLateUpdate
    {
        public struct ScriptRunBehaviourLateUpdate { }
    }
}
