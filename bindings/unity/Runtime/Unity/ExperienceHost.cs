#nullable enable
using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.Events;
using Object = UnityEngine.Object;

namespace Cuelight
{
    /// <summary>Chooses the scene's experience, loads what it asks for and spawns its pawns.</summary>
    [AddComponentMenu("Cuelight/Experience Host"), DisallowMultipleComponent]
    public sealed class ExperienceHost : StageComponent, IExperienceLoader
    {
        public NetworkRole role;

        [Tooltip("This scene's experience. Left empty, it is the project's default.")]
        public string worldExperience = "";

        [Tooltip("Wins over that, in the editor only.")]
        public string editorOverride = "";

        [Tooltip("Choose and load the experience on the first tick. A client waits for its server instead.")]
        public bool assignOnStart = true;

        [Tooltip("Add one player on view 0, unless this is a dedicated server or a client.")]
        public bool addLocalPlayer = true;

        [Tooltip("Left empty, pawns appear at this object.")]
        public Transform? spawnPoint;

        public UnityEvent onLoaded = new();
        public UnityEvent<string> onFailed = new();
        public UnityEvent<string> onFeatureActivated = new();
        public UnityEvent<string> onFeatureDeactivated = new();
        public UnityEvent<StagePlayer, GameObject> onPawnSpawned = new();

        private readonly Dictionary<string, Func<LoadRequest, Task<Action?>>> actions = new(StringComparer.OrdinalIgnoreCase);
        private readonly Dictionary<StagePlayer, GameObject> pawns = new();
        private readonly List<(string Path, Object Asset)> assets = new();
        private Experiences? served;

        /// <summary>Replace it before the first tick.</summary>
        public IAssetLoader Assets { get; set; } = new ResourcesLoader();

        public Experiences Experiences => Host.Experiences;

        /// <summary>The player that <see cref="addLocalPlayer"/> added.</summary>
        public StagePlayer? LocalPlayer { get; private set; }

        /// <summary>Says what an action of that type does. <paramref name="run"/> returns what undoes it, or null.</summary>
        public void AddAction(string type, Func<LoadRequest, Action?> run) => actions[type] = request => Task.FromResult(run(request));

        /// <summary>The same for an action that takes time.</summary>
        public void AddAsyncAction(string type, Func<LoadRequest, Task<Action?>> run) => actions[type] = run;

        public GameObject? PawnOf(StagePlayer player) => pawns.GetValueOrDefault(player);

        /// <summary>An asset that the experience has loaded, or null.</summary>
        public Object? Asset(string path) => assets.Find(held => held.Path == path).Asset;

        // The result of each request is the action that undoes it.
        async Task<object?> IExperienceLoader.Perform(LoadRequest request) => request.Kind switch
        {
            RequestKind.LoadAsset => (await Hold(request.Name, request)).Release,
            RequestKind.ActivateFeature => Activate(request.Name),
            RequestKind.RunAction => await (actions.GetValueOrDefault(request.Name)
                ?? throw new InvalidOperationException($"call AddAction(\"{request.Name}\", ...) on the experience host"))(request),
            _ => await Spawn(request),
        };

        Task IExperienceLoader.Undo(LoadRequest request, object? result)
        {
            (result as Action)?.Invoke();
            return Task.CompletedTask;
        }

        private async Task<(Object Asset, Action Release)> Hold(string path, LoadRequest request)
        {
            IAssetLoader loader = Assets;
            Object asset = await loader.Load(path, request.Cancelled);
            assets.Add((path, asset));
            return (asset, Release);

            void Release()
            {
                assets.Remove((path, asset));
                loader.Release(path, asset);
            }
        }

        private Action Activate(string feature)
        {
            onFeatureActivated.Invoke(feature);
            return () => onFeatureDeactivated.Invoke(feature);
        }

        private async Task<Action> Spawn(LoadRequest request)
        {
            var (player, data) = (request.Player!, request.Pawn!);
            var (prefab, release) = await Hold(data.Class, request);
            GameObject? pawn = null;
            try
            {
                request.Cancelled.ThrowIfCancellationRequested();
                Transform place = spawnPoint != null ? spawnPoint : transform;
                pawn = Instantiate(prefab as GameObject ?? throw new InvalidOperationException($"'{data.Class}' is not a prefab"), place.position, place.rotation);
                pawns[player] = pawn;
                Action? unfollow = player.LocalView is { } view && data.CameraMode.Length > 0 ? Follow(pawn.transform, view, data.CameraMode) : null;
                Host.Stage.Raise(() => onPawnSpawned.Invoke(player, pawn));
                return Despawn + unfollow;
            }
            catch
            {
                Despawn();
                throw;
            }

            void Despawn()
            {
                if (ReferenceEquals(PawnOf(player), pawn))
                {
                    pawns.Remove(player);
                }
                Destroy(pawn);
                release();
            }
        }

        private Action Follow(Transform pawn, int view, string mode)
        {
            var (cameras, name) = (Host.Stage.Cameras, $"#pawn{view}");
            Shot before = cameras.BaseShot(view);
            cameras.Targets.Track(name, new TransformTarget(pawn));
            cameras.SetBaseShot(view, new Shot { Mode = mode, Follow = name });
            return () => OpenStage?.Cameras.SetBaseShot(view, before);
        }

        private void OnEnable()
        {
            if (served == Experiences)
            {
                return;
            }
            served = Experiences;
            served.Loader = this;
            served.Loaded += RaiseLoaded;
            served.Failed += RaiseFailed;
            served.LoaderThrew += LogThrow;
            served.SetRole(role);
            served.SetSource(ExperienceOrigin.CommandLine, Environment.CommandLine);
            served.SetSource(ExperienceOrigin.Editor, Application.isEditor ? editorOverride : null);
            served.SetSource(ExperienceOrigin.World, worldExperience);
            LocalPlayer = addLocalPlayer && role == NetworkRole.Standalone ? served.AddPlayer(localView: 0) : null;
            if (assignOnStart && role != NetworkRole.Client)
            {
                served.Assign(onNextTick: true);
            }
        }

        /// <summary>A stage that outlives this scene keeps its assets and features for the next one.</summary>
        private void OnDestroy()
        {
            if (served != null && OpenStage != null)
            {
                served.Loaded -= RaiseLoaded;
                served.Failed -= RaiseFailed;
                served.LoaderThrew -= LogThrow;
                LocalPlayer?.Remove();
                if (ReferenceEquals(served.Loader, this))
                {
                    served.Unload(worldOnly: true);
                }
            }
            served = null;
        }

        private void RaiseLoaded() => onLoaded.Invoke();

        private void RaiseFailed(string reason)
        {
            Debug.LogError($"The experience failed: {reason}", this);
            onFailed.Invoke(reason);
        }

        private void LogThrow(LoadRequest request, Exception error) => Debug.LogWarning($"{request.Kind} '{request.Name}' failed: {error}", this);
    }
}
