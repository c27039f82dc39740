#nullable enable
using System;

namespace Cuelight
{
    /// <summary>Marks a method, or names a class, as one of the game's own commands or functions.</summary>
    [AttributeUsage(AttributeTargets.Method | AttributeTargets.Class)]
    public sealed class NodeAttribute : Stripping.PreserveAttribute
    {
        /// <summary>By default it has the method's or class's own name.</summary>
        public NodeAttribute(string? name = null) => Name = name;

        public string? Name { get; }
    }
}
