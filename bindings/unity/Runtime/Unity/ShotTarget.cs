#nullable enable
using UnityEngine;

namespace Cuelight
{
    /// <summary>Gives this object a name that shots and scripts can follow. Of two with one name, the newer has it while it lasts.</summary>
    [AddComponentMenu("Cuelight/Shot Target")]
    public sealed class ShotTarget : StageComponent
    {
        [Tooltip("Left empty, it is the object's name.")]
        public string targetName = "";

        private (string Name, TransformTarget Target) tracked;

        protected override void OnJoin(Stage world, CuelightStage host)
        {
            tracked = (targetName.Length > 0 ? targetName : name, new TransformTarget(transform));
            world.Cameras.Targets.Track(tracked.Name, tracked.Target);
        }

        protected override void OnLeave()
        {
            if (Joined?.Cameras.Targets is { } targets && targets.Find(tracked.Name) == tracked.Target)
            {
                targets.Remove(tracked.Name);
            }
        }

        protected override void Update()
        {
            if (Joined is { } world && world.Cameras.Targets.Find(tracked.Name) == null)
            {
                Leave();
            }
            base.Update();
        }

        private void OnDisable() => Leave();
    }
}
