#nullable enable
using System;
using System.Text;

namespace Cuelight.Interop
{
    internal unsafe partial struct CueStr
    {
        public readonly ReadOnlySpan<byte> Bytes => new(ptr, (int)len);

        public static CueStr UpToZero(byte* text)
        {
            nuint length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return new CueStr { ptr = text, len = length };
        }

        public override readonly string ToString() => len == 0 ? "" : Encoding.UTF8.GetString(ptr, (int)len);
    }
}
