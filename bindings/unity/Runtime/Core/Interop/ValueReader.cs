#nullable enable

namespace Cuelight.Interop
{
    /// <summary>Reads a variable or a setting, making a buffer only if it is a string.</summary>
    internal static unsafe class ValueReader
    {
        public delegate int Reads(CueStage stage, CueStr name, byte* buffer, nuint capacity, CueValue* value);

        public static Value Read(Stage stage, string name, Reads function)
        {
            using var key = new Utf8(name);
            CueValue value;
            int result = function(stage.Id, key, null, 0, &value);
            if (result != Native.CUE_ERR_BUFFER_TOO_SMALL)
            {
                stage.Check(result);
                return new Value(value);
            }
            fixed (byte* buffer = new byte[value.text.len])
            {
                stage.Check(function(stage.Id, key, buffer, value.text.len, &value));
                return new Value(value);
            }
        }
    }
}
