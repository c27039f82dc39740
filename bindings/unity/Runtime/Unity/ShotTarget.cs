#nullable enable
using UnityEngine;

namespace Cuelight
{
    /// <summary>Gives this object a name that shots and scripts can follow.</summary>
    [AddComponentMenu("Cuelight/Camera Target")]
    public sealed class CameraTarget : StageComponent
    {
        [Tooltip("Left empty, it is the object's name.")]
        public string targetName = "";

        private (string Name, TransformTarget Target)? tracked;

        private void OnEnable()
        {
            tracked = (targetName.Length > 0 ? targetName : name, new TransformTarget(transform));
            Host.Stage.Cameras.Targets.Track(tracked.Value.Name, tracked.Value.Target);
        }

        private void OnDisable()
        {
            // Another object may have taken the name since.
            if (tracked is var (key, target) && OpenStage?.Cameras.Targets is { } targets && targets.Find(key) == target)
            {
                targets.Remove(key);
            }
            tracked = null;
        }
    }
}
