#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;

namespace Cuelight
{
    /// <summary>Plays conversations. Disabling it stops the one that is running.</summary>
    [AddComponentMenu("Cuelight/Dialogue Runner")]
    public sealed class DialogueRunner : StageComponent
    {
        [Tooltip("Play the start block when the scene starts.")]
        public bool playOnStart = true;

        [Tooltip("Left empty, it is the first block.")]
        public string startBlock = "";

        [Tooltip("The [Node] methods of these, and of every script on this object, are the story's commands and functions.")]
        public MonoBehaviour[] nodeSources = Array.Empty<MonoBehaviour>();

        [Tooltip("Log a warning, once for each name, when a command has no handler.")]
        public bool warnOfUnboundCommands = true;

        public UnityEvent onStarted = new();

        [Tooltip("A line's speaker and text.")]
        public UnityEvent<string, string> onLine = new();

        [Tooltip("A line's speaker alone, to wire to a label.")]
        public UnityEvent<string> onSpeaker = new();

        [Tooltip("A line's text alone. Turn the label's rich text off, so that what players type stays text.")]
        public UnityEvent<string> onText = new();

        public UnityEvent<IReadOnlyList<Option>> onChoice = new();

        [Tooltip("A command with no handler.")]
        public UnityEvent<Command> onCommand = new();

        [Tooltip("The script has reached a suspend node. Call Resume to go on.")]
        public UnityEvent onSuspended = new();

        public UnityEvent onEnded = new();

        [Tooltip("Turn this off to make no garbage, and read lines from Conversation.LineShown instead.")]
        public bool raiseLineEvents = true;

        private readonly HashSet<string> warnedOf = new();
        private Conversation? conversation;

        /// <summary>Add commands and functions from code here.</summary>
        public Nodes Nodes => Conversation.Nodes;

        public Conversation Conversation => conversation is { Runner: { Stage: { IsDisposed: false } } } ? conversation : Connect();

        public bool IsRunning => conversation?.IsRunning ?? false;

        /// <summary>Starts at a block, dropping any conversation before it.</summary>
        public void Play(string block)
        {
            if (!TokenOwner.IsAlive(this))
            {
                throw new InvalidOperationException($"The dialogue runner on '{name}' is disabled, so it cannot play '{block}'.");
            }
            Conversation.Start(block);
        }

        /// <summary>The player's signal. It is ignored unless a line is waiting for it.</summary>
        public void Next() => conversation?.Next();

        public void Choose(int option) => conversation?.Choose(option);

        /// <summary>Ends a suspend node, or cuts a wait short.</summary>
        public void Resume() => conversation?.Resume();

        public void Stop() => conversation?.Stop();

        private Conversation Connect()
        {
            var made = new Conversation(Host.Stage, FindNodes(), routine => StartCoroutine(routine));
            made.Started += () => onStarted.Invoke();
            made.LineShown += RaiseLine;
            made.ChoiceShown += options => onChoice.Invoke(options);
            made.UnboundCommand += RaiseCommand;
            made.Suspended += () => onSuspended.Invoke();
            made.Ended += () => onEnded.Invoke();
            return conversation = made;
        }

        private Nodes FindNodes()
        {
            var nodes = new Nodes();
            foreach (MonoBehaviour[] sources in new[] { GetComponents<MonoBehaviour>(), nodeSources })
            {
                // A missing script, or an empty slot, is null.
                Array.ForEach(Array.FindAll(sources, source => source != null), nodes.AddMethods);
            }
            return nodes;
        }

        private void RaiseLine(Step line)
        {
            if (raiseLineEvents)
            {
                var (who, text) = (line.Who, line.Text);
                onSpeaker.Invoke(who);
                onText.Invoke(text);
                onLine.Invoke(who, text);
            }
        }

        private void RaiseCommand(Command command)
        {
            if (warnOfUnboundCommands && warnedOf.Add(command.Name))
            {
                Debug.LogWarning($"No [Node] method handles the command '{command.Name}'.", this);
            }
            onCommand.Invoke(command);
        }

        private void Start()
        {
            if (playOnStart && !IsRunning)
            {
                Play(startBlock.Length > 0 ? startBlock : FirstBlock());
            }
        }

        private string FirstBlock() =>
            Host.Pack is { BlockCount: > 0 } pack
                ? pack.BlockAt(0)
                : throw new InvalidOperationException($"There is nothing to play: give the stage on '{Host.name}' a project or a script with a block in it.");

        private void OnDisable() => Stop();

        private void OnDestroy()
        {
            conversation?.Dispose();
            conversation = null;
        }
    }
}
