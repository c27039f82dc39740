#nullable enable
using System;
using UnityEngine;

namespace Cuelight
{
    /// <summary>A component that works on a stage.</summary>
    public abstract class StageComponent : MonoBehaviour
    {
        [Tooltip("Left empty, it is the one on this object or a parent, else the only one in the scene.")]
        public CuelightStage? stage;

        /// <summary>The stage component, found if the field is empty.</summary>
        public CuelightStage Host => stage != null ? stage : stage = Find();

        /// <summary>Null once the stage has ended, which when a scene closes may be before or after this component.</summary>
        protected Stage? OpenStage => stage != null && stage.IsOpen ? stage.Stage : null;

        private CuelightStage Find()
        {
            CuelightStage above = GetComponentInParent<CuelightStage>(true);
            if (above != null)
            {
                return above;
            }
#if UNITY_6000_4_OR_NEWER
            CuelightStage[] all = FindObjectsByType<CuelightStage>();
#else
            CuelightStage[] all = FindObjectsByType<CuelightStage>(FindObjectsSortMode.None);
#endif
            return all.Length == 1
                ? all[0]
                : throw new InvalidOperationException($"Set the Stage field of {GetType().Name} on '{name}': the scene has {all.Length} Cuelight stages.");
        }
    }
}
