#nullable enable
using UnityEngine;

namespace Cuelight
{
    /// <summary>A transform as something for shots to follow.</summary>
    public sealed class TransformTarget : ICameraTarget
    {
        public TransformTarget(Transform transform) => Transform = transform;

        public Transform Transform { get; }

        public bool TryGetPose(out CameraPose pose)
        {
            bool isThere = Transform != null;
            pose = isThere ? Transform!.ToCameraPose() : default;
            return isThere;
        }
    }
}
