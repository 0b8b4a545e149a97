using System.Linq;
using UnityEditor;

namespace Sinew.Unity.Editing
{
    /// <summary>Says what a running character is doing, and why.</summary>
    [CustomEditor(typeof(SinewCharacter)), CanEditMultipleObjects]
    internal sealed class CharacterInspector : Editor
    {
        private readonly ItemList<SinewDecision> _decisions = new ItemList<SinewDecision>();

        public override bool RequiresConstantRepaint() => EditorApplication.isPlaying;

        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            if (target is SinewCharacter character && character.IsRunning)
            {
                character.Actor.World.GetDecisions(character.Actor.Handle, _decisions);
                var lines = _decisions.ToArray().Select(it => $"{it.Source}: {it.Choice} ({it.Weight:P0}) {it.Detail}");
                EditorGUILayout.HelpBox(string.Join("\n", lines), MessageType.None);
            }
        }
    }
}
