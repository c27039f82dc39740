#nullable enable
using System.Collections.Generic;
using UnityEngine;

namespace Cuelight
{
    /// <summary>
    /// Shows a runner's lines and choices with no canvas, font or input set-up: click, or press space, return
    /// or a number. Replace it with the game's own interface by listening to the runner.
    /// </summary>
    [AddComponentMenu("Cuelight/Dialogue View"), RequireComponent(typeof(DialogueRunner))]
    public sealed class DialogueView : MonoBehaviour
    {
        [Tooltip("The height of the text, as a share of the screen's.")]
        [Range(0.015f, 0.1f)]
        public float textSize = 0.035f;

        private readonly GUIContent caption = new();
        private readonly List<GUIContent> labels = new();
        private Conversation? conversation;
        private GUIStyle? box;
        private GUIStyle? button;
        private bool isStepOver;

        private void OnEnable()
        {
            useGUILayout = false;
            conversation = GetComponent<DialogueRunner>().Conversation;
            conversation.Started += Clear;
            conversation.LineShown += ShowLine;
            conversation.ChoiceShown += ShowChoice;
            conversation.Ended += Clear;
            ShowChoice(conversation.Options);
        }

        private void OnDisable()
        {
            if (conversation != null)
            {
                conversation.Started -= Clear;
                conversation.LineShown -= ShowLine;
                conversation.ChoiceShown -= ShowChoice;
                conversation.Ended -= Clear;
            }
            Clear();
        }

        private void Clear() => caption.text = "";

        private void ShowLine(Step line)
        {
            string shown = line.Who.Length > 0 ? $"{line.Who}: {line.Text}" : line.Text;
            caption.text = isStepOver || caption.text.Length == 0 ? shown : $"{caption.text}\n{shown}";
            isStepOver = line.State == StepState.Next;
        }

        private void ShowChoice(IReadOnlyList<Option> options)
        {
            isStepOver = true;
            labels.Clear();
            foreach (Option option in options)
            {
                labels.Add(new GUIContent($"{labels.Count + 1}. {option.Text}"));
            }
        }

        private void OnGUI()
        {
            if (conversation is not { IsRunning: true })
            {
                return;
            }
            int size = (int)(Screen.height * textSize);
            box = Style(box, GUI.skin.box, size);
            button = Style(button, GUI.skin.button, size);
            var area = new Rect(Screen.width * 0.1f, Screen.height - size, Screen.width * 0.8f, 0);
            int picked = conversation.State == StepState.Choose ? DrawOptions(conversation.Options, ref area, button) : -1;
            if (caption.text.Length > 0)
            {
                GUI.Box(Stack(ref area, box, caption), caption, box);
            }
            isStepOver |= conversation.State == StepState.Next;
            Listen(conversation, picked);
        }

        private int DrawOptions(IReadOnlyList<Option> options, ref Rect area, GUIStyle style)
        {
            int picked = -1;
            for (int i = options.Count - 1; i >= 0; i--)
            {
                GUI.enabled = options[i].IsEnabled;
                picked = GUI.Button(Stack(ref area, style, labels[i]), labels[i], style) ? i : picked;
            }
            GUI.enabled = true;
            return picked;
        }

        private static void Listen(Conversation conversation, int picked)
        {
            Event input = Event.current;
            KeyCode key = input.type == EventType.KeyDown ? input.keyCode : KeyCode.None;
            picked = key is >= KeyCode.Alpha1 and <= KeyCode.Alpha9 ? key - KeyCode.Alpha1 : picked;
            if (picked >= 0 && picked < conversation.Options.Count)
            {
                conversation.Choose(picked);
            }
            else if ((input.type == EventType.MouseDown || key is KeyCode.Space or KeyCode.Return) && conversation.Next())
            {
                input.Use();
            }
        }

        /// <summary>Takes the room for one more row, above those before it.</summary>
        private static Rect Stack(ref Rect area, GUIStyle style, GUIContent content)
        {
            area.height = style.CalcHeight(content, area.width);
            area.y -= area.height + 4;
            return area;
        }

        // Rich text is off so that a name which a player typed cannot become markup.
        private static GUIStyle Style(GUIStyle? style, GUIStyle skin, int size)
        {
            style ??= new GUIStyle(skin) { richText = false, wordWrap = true, alignment = TextAnchor.UpperLeft, padding = new RectOffset(16, 16, 10, 10) };
            style.fontSize = size;
            return style;
        }
    }
}
