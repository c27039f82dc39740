#nullable enable
using System;

namespace Cuelight.Interop
{
    /// <summary>Gives the same string for a name that keeps coming back, such as a speaker's.</summary>
    internal sealed unsafe class NameCache
    {
        private const int Slots = 512;
        private const int LongestName = 64;

        private readonly (byte[]? Bytes, string Name)[] slots = new (byte[]?, string)[Slots];

        public string Get(CueStr text)
        {
            int length = (int)text.len;
            if (length is 0 or > LongestName)
            {
                return text.ToString();
            }
            uint hash = 0;
            for (int i = 0; i < length; i++)
            {
                hash = (hash * 31) + text.ptr[i];
            }
            // Two ways, so that a pair of speakers who share a slot do not evict each other on every line.
            ref var newer = ref slots[hash % (Slots / 2) * 2];
            ref var older = ref slots[(hash % (Slots / 2) * 2) + 1];
            if (Matches(older.Bytes, text))
            {
                return older.Name;
            }
            if (!Matches(newer.Bytes, text))
            {
                older = newer;
                newer = (text.Bytes.ToArray(), text.ToString());
            }
            return newer.Name;
        }

        // Mono's span comparison costs more than this loop does on a few bytes.
        private static bool Matches(byte[]? bytes, CueStr text)
        {
            if (bytes == null || bytes.Length != (int)text.len)
            {
                return false;
            }
            for (int i = 0; i < bytes.Length; i++)
            {
                if (bytes[i] != text.ptr[i])
                {
                    return false;
                }
            }
            return true;
        }
    }
}
