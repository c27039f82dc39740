#nullable enable
using System;
using System.Globalization;
using System.Threading;

namespace Cuelight
{
    /// <summary>Between script values and the types in a handler's signature.</summary>
    internal static class Conversions
    {
        /// <summary>False if the command has nothing for a parameter or field of that name.</summary>
        public static bool TryArgument(Command command, string name, Type type, out object? converted)
        {
            if (type == typeof(Command) || type == typeof(CancellationToken))
            {
                converted = type == typeof(Command) ? command : command.Cancelled;
                return true;
            }
            if (!command.Arguments.TryGet(name, out Value value))
            {
                if (command.Text.Length == 0 || !name.Equals("text", StringComparison.OrdinalIgnoreCase))
                {
                    converted = null;
                    return false;
                }
                value = command.Text;
            }
            try
            {
                converted = To(Nullable.GetUnderlyingType(type) ?? type, value);
                return true;
            }
            catch (Exception error) when (error is FormatException or OverflowException or InvalidCastException or ArgumentException)
            {
                throw new CuelightException(ErrorCode.WrongType, $"<{command.Name}> has {name}=\"{value}\", which does not fit {type}", error);
            }
        }

        public static Value Answer(Command call, object? result) => result switch
        {
            Value value => value,
            bool flag => flag,
            string or Enum or null => result?.ToString(),
            float single => single,
            double or decimal => Convert.ToDouble(result, CultureInfo.InvariantCulture),
            sbyte or byte or short or ushort or int or uint or long or ulong => Convert.ToInt64(result, CultureInfo.InvariantCulture),
            _ => throw new CuelightException(ErrorCode.WrongType, $"{call.Name}() must answer at once with a bool, a number or a string, not {result.GetType()}"),
        };

        // An undeclared command's arguments are all strings, so those are parsed.
        private static object To(Type type, Value value)
        {
            if (type == typeof(Value))
            {
                return value;
            }
            if (type == typeof(string))
            {
                return value.ToString();
            }
            if (type.IsEnum)
            {
                // By itself, Parse would also take any number or list.
                return Enum.Parse(type, Array.Find(Enum.GetNames(type), name => name.Equals(value.ToString(), StringComparison.OrdinalIgnoreCase)) ?? "");
            }
            if (type == typeof(float) || type == typeof(double) || type == typeof(decimal))
            {
                // The default style would read "1,5" as fifteen.
                double number = value.Kind == ValueKind.String ? double.Parse((string)value, NumberStyles.Float, CultureInfo.InvariantCulture) : (double)value;
                return Convert.ChangeType(number, type, CultureInfo.InvariantCulture);
            }
            return Convert.ChangeType(value.ToString(), type, CultureInfo.InvariantCulture);
        }
    }
}
