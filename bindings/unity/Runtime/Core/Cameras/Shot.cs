#nullable enable
using System;
using Cuelight.Interop;
using static Cuelight.Interop.Native;

namespace Cuelight
{
    /// <summary>How one shot gives way to the next.</summary>
    public enum BlendCurve
    {
        /// <summary>As the project's table of blends has it.</summary>
        Default = (int)CUE_CURVE_DEFAULT,
        Cut = (int)CUE_CURVE_CUT,
        Linear = (int)CUE_CURVE_LINEAR,
        EaseIn = (int)CUE_CURVE_EASE_IN,
        EaseOut = (int)CUE_CURVE_EASE_OUT,
        EaseInOut = (int)CUE_CURVE_EASE_IN_OUT,
    }

    /// <summary>What the camera shows. Whatever is left empty or zero is as the mode has it.</summary>
    [Serializable]
    public struct Shot
    {
        /// <summary>One of the project's camera modes.</summary>
        public string? Mode;

        /// <summary>The name of a target.</summary>
        public string? Follow;

        /// <summary>In degrees.</summary>
        public double FieldOfView;

        /// <summary>The seconds in which the camera makes up 63% of the way to where it should be.</summary>
        public double Damping;

        /// <summary>From the target, along its own axes.</summary>
        public Vec3 Offset;

        /// <summary>From the target's facing: an axis, whose length is the angle in degrees.</summary>
        public Vec3 Turn;

        public double BlendSeconds;
        public BlendCurve BlendCurve;

        internal readonly unsafe CueShotDesc Describe(Utf8 mode, Utf8 follow) => new()
        {
            size = (nuint)sizeof(CueShotDesc),
            mode = mode,
            follow = follow,
            fov = FieldOfView,
            damping = Damping,
            offset = Offset.Native,
            turn = Turn.Native,
            blend_seconds = BlendSeconds,
            blend_curve = (uint)BlendCurve,
        };
    }

    /// <summary>A shake, along and about the camera's own axes.</summary>
    [Serializable]
    public struct Shake
    {
        /// <summary>The furthest that it moves along each axis.</summary>
        public Vec3 Distance;

        /// <summary>The most degrees that it turns about each axis.</summary>
        public Vec3 Angle;

        /// <summary>Changes of direction each second. Zero means 15.</summary>
        public double Frequency;

        /// <summary>The same on every axis.</summary>
        public Shake(double distance, double angle = 0, double frequency = 0) =>
            (Distance, Angle, Frequency) = (new Vec3(distance, distance, distance), new Vec3(angle, angle, angle), frequency);
    }
}
