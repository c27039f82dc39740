#nullable enable
using System;

namespace Cuelight.Stripping
{
    /// <summary>
    /// Unity's linker keeps whatever carries an attribute of this name, or one derived from it. It has a
    /// namespace to itself so as not to clash with Unity's own.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method | AttributeTargets.Class)]
    public class PreserveAttribute : Attribute
    {
    }
}
