using System.Linq;
using UnrealBuildTool;

public class Cuelight : ModuleRules
{
    public Cuelight(ReadOnlyTargetRules Target) : base(Target)
    {
        PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
        PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine", "DeveloperSettings", "CuelightLibrary" });
        PrivateDependencyModuleNames.Add("Projects");

        // Game Features needs setting up in a project, so it is never switched on from here.
        var Plugins = Target.ProjectFile == null ? null : ProjectDescriptor.FromFile(Target.ProjectFile).Plugins;
        bool bGameFeatures = Plugins != null && Plugins.Any(Plugin => Plugin.Name == "GameFeatures" && Plugin.bEnabled);
        PrivateDefinitions.Add("CUELIGHT_GAME_FEATURES=" + (bGameFeatures ? "1" : "0"));
        if (bGameFeatures)
        {
            PrivateDependencyModuleNames.Add("GameFeatures");
        }
    }
}
