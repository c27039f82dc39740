#nullable enable
using System;
using UnityEngine;
#if CUELIGHT_CINEMACHINE_3
using Unity.Cinemachine;
#else
using Cinemachine;
#endif

namespace Cuelight
{
    /// <summary>
    /// Use it in place of <see cref="CameraDriver"/> on a camera with a Cinemachine brain. Cuelight says which
    /// virtual camera is live and adds its shakes, and Cinemachine does the framing and blending.
    /// </summary>
    [AddComponentMenu("Cuelight/Cinemachine Driver"), DefaultExecutionOrder(1000)]
    public sealed class CinemachineDriver : CameraDriver
    {
        [Tooltip("The virtual camera for each mode. One with an empty mode serves shots that follow a target with no mode.")]
        public ModeCamera[] cameras = Array.Empty<ModeCamera>();

        [Tooltip("The priority that the live one is given.")]
        public int livePriority = 1000;

        private ulong? shownSerial;
        private ICameraTarget? shownTarget;
        private Action? restore;

        protected override void Show(in CameraView shown, Camera driven)
        {
            // A target may come, go or be replaced while its shot stays.
            ICameraTarget? target = Join().Cameras.Targets.Find(shown.Winner.Shot.Follow!);
            if (shown.Serial != shownSerial || target != shownTarget)
            {
                Restore();
                (shownSerial, shownTarget) = (shown.Serial, target);
                MakeLive(shown.Winner.Shot, (target as TransformTarget)?.Transform);
            }
            Quaternion facing = transform.rotation;
            transform.SetPositionAndRotation(
                transform.position + (facing * shown.Shake.Position.ToVector3()),
                facing * shown.Shake.Rotation.ToQuaternion());
        }

        protected override void OnLeave()
        {
            Restore();
            base.OnLeave();
        }

        private void MakeLive(Shot shot, Transform? target)
        {
            CinemachineVirtualCameraBase? live = Array.Find(cameras, entry => entry.mode == shot.Mode).camera;
            if (live == null || (shot.Mode!.Length == 0 && target == null))
            {
                return;
            }
            // In Cinemachine 3 the priority is a struct with a switch in it, so it is put back whole.
            var (priority, follow) = (live.Priority, live.Follow);
            restore = () =>
            {
                if (live != null)
                {
                    (live.Priority, live.Follow) = (priority, follow);
                }
            };
            live.Priority = livePriority;
            live.Follow = target != null ? target : follow;
        }

        private void Restore()
        {
            restore?.Invoke();
            (restore, shownSerial) = (null, null);
        }

        /// <summary>One row of the table.</summary>
        [Serializable]
        public struct ModeCamera
        {
            public string mode;
            public CinemachineVirtualCameraBase? camera;
        }
    }
}
