// Stands in for UnrealBuildTool, so that the plugin's rules compile.
using System;
using System.Collections.Generic;

namespace UnrealBuildTool
{
    public enum UnrealTargetPlatform { Win64, Linux, LinuxArm64, Mac, IOS, Android }

    public class BuildException : Exception
    {
        public BuildException(string message) : base(message) { }
    }

    public class FileReference { }

    public class PluginReferenceDescriptor
    {
        public string Name;
        public bool bEnabled;
    }

    public class ProjectDescriptor
    {
        public PluginReferenceDescriptor[] Plugins;

        public static ProjectDescriptor FromFile(FileReference file) => new();
    }

    public class ReadOnlyTargetRules
    {
        public UnrealTargetPlatform Platform { get; }
        public FileReference ProjectFile { get; }
    }

    public class ModuleRules
    {
        public enum ModuleType { CPlusPlus, External }
        public enum PCHUsageMode { Default, UseExplicitOrSharedPCHs }

        public ModuleType Type;
        public PCHUsageMode PCHUsage;
        public string ModuleDirectory;
        public List<string> PublicSystemIncludePaths, PublicAdditionalLibraries, PublicDelayLoadDLLs, RuntimeDependencies;
        public List<string> PublicDependencyModuleNames, PrivateDependencyModuleNames, PrivateDefinitions;
        public Dictionary<string, string> AdditionalPropertiesForReceipt;

        public ModuleRules(ReadOnlyTargetRules target) { }
    }
}
