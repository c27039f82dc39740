#nullable enable
using static Cuelight.Interop.Native;

namespace Cuelight
{
    /// <summary>Where a token stands.</summary>
    public enum TokenState
    {
        Ended = -1,
        Waiting = (int)CUE_TOKEN_WAITING,
        Holding = (int)CUE_TOKEN_HOLDING,

        /// <summary>It was displaced, and will get the camera back before any waiter.</summary>
        Paused = (int)CUE_TOKEN_PAUSED,
    }

    /// <summary>Why a token ended.</summary>
    public enum EndReason
    {
        /// <summary>The stage went so long without a tick that the news was dropped.</summary>
        Unknown = 0,
        Released = (int)CUE_END_RELEASED,
        Displaced = (int)CUE_END_DISPLACED,
        TimedOut = (int)CUE_END_TIMED_OUT,
        OwnerEnded = (int)CUE_END_OWNER_ENDED,
        ViewCleared = (int)CUE_END_VIEW_CLEARED,
    }
}
