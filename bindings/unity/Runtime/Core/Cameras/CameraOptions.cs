#nullable enable
using System;
using static Cuelight.Interop.Native;

namespace Cuelight
{
    /// <summary>Who goes first among those that wait. Any int will do, cast to this.</summary>
    public enum CameraPriority
    {
        Lowest = CUE_PRIORITY_LOWEST,
        LightDoorOpen = CUE_PRIORITY_LIGHT_DOOR_OPEN,
        Cutscene = CUE_PRIORITY_CUTSCENE,
        SceneChange = CUE_PRIORITY_SCENE_CHANGE,

        /// <summary>The only one that takes the camera from its holder.</summary>
        AlwaysOverride = CUE_PRIORITY_ALWAYS_OVERRIDE,
    }

    /// <summary>How to ask for the camera. Every field may be left out.</summary>
    public struct CameraOptions
    {
        public int View;

        /// <summary>Says who it is in the view's queue.</summary>
        public string? Label;

        /// <summary>What to show as soon as it is granted.</summary>
        public Shot? Shot;

        /// <summary>The token ends with this runner's conversation, whose camera scopes use it.</summary>
        public Runner? OwningRunner;

        /// <summary>Or it ends with this experience.</summary>
        public WhichExperience OwningExperience;

        /// <summary>Asked at each tick. The token ends once this is false.</summary>
        public Func<bool>? IsOwnerAlive;

        /// <summary>Seconds after which it ends if it has not been granted.</summary>
        public double MaxWait;

        /// <summary>Seconds of holding after which it ends.</summary>
        public double MaxHold;

        /// <summary>For those two limits.</summary>
        public Clock LimitClock;

        /// <summary>For its blends, damping and shakes.</summary>
        public Clock Clock;

        /// <summary>End, and do not pause, when an always-override token takes the camera.</summary>
        public bool EndWhenDisplaced;
    }
}
