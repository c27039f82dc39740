#nullable enable
using System;
using Cuelight.Interop;
using static Cuelight.Interop.Native;

namespace Cuelight
{
    /// <summary>Where a player stands.</summary>
    public enum PlayerState
    {
        Left = -1,
        Held = (int)CUE_PLAYER_HELD,
        AwaitingClient = (int)CUE_PLAYER_AWAITING_CLIENT,
        Starting = (int)CUE_PLAYER_STARTING,
        Started = (int)CUE_PLAYER_STARTED,
        Stopping = (int)CUE_PLAYER_STOPPING,
        Failed = (int)CUE_PLAYER_FAILED,
    }

    /// <summary>What a server has heard from a player's client.</summary>
    public enum ClientState
    {
        Unknown = (int)CUE_CLIENT_UNKNOWN,
        Ready = (int)CUE_CLIENT_READY,
        Failed = (int)CUE_CLIENT_FAILED,
    }

    /// <summary>One player of an experience.</summary>
    public sealed unsafe class StagePlayer
    {
        private readonly Stage stage;

        internal StagePlayer(Stage stage, CuePlayer id, int? localView) => (this.stage, Id, LocalView) = (stage, id, localView);

        /// <summary>Their view, if they play on this machine.</summary>
        public int? LocalView { get; }

        public PlayerState State => TryRead(out CuePlayerInfo info) ? (PlayerState)info.state : PlayerState.Left;

        public ClientState Client => TryRead(out CuePlayerInfo info) ? (ClientState)info.client : ClientState.Unknown;

        /// <summary>Null until an experience has loaded, unless they have their own.</summary>
        public PawnData? Pawn => TryRead(out CuePlayerInfo info) ? stage.Experiences.PawnAt(info.pawn) : null;

        internal CuePlayer Id { get; }

        /// <summary>Gives them pawn data of their own, or with null takes it away. A change restarts them.</summary>
        public void SetPawn(string? pawn)
        {
            using var name = new Utf8(pawn);
            stage.Check(cue_player_set_pawn(Id, name));
        }

        /// <summary>Respawns them, or tries again after a failure.</summary>
        public void Restart() => stage.Check(cue_player_restart(Id));

        /// <summary>On a server, takes in the message of their client.</summary>
        public void Receive(ReadOnlySpan<byte> message)
        {
            fixed (byte* bytes = message)
            {
                stage.Check(cue_player_receive(Id, bytes, (nuint)message.Length));
            }
        }

        /// <summary>Their pawn is undone at the next tick. Doing this again is harmless.</summary>
        public void Remove()
        {
            stage.CheckUnlessStale(cue_player_remove(Id));
            stage.Experiences.Forget(this);
        }

        private bool TryRead(out CuePlayerInfo info)
        {
            fixed (CuePlayerInfo* read = &info)
            {
                return stage.CheckUnlessStale(cue_player_info(Id, read));
            }
        }
    }
}
