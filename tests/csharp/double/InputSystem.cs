namespace UnityEngine.InputSystem
{
    public enum Key { None, Space, Enter, Digit1 = 41, Digit2 }

    /// <summary>It stands for ButtonControl and KeyControl.</summary>
    public class ButtonControl
    {
        public bool wasPressedThisFrame { get; set; }
    }

    public class Vector2Control
    {
        /// <summary>Not Unity's.</summary>
        public Vector2 Value { get; set; }

        public Vector2 ReadValue() => Value;
    }

    public class Pointer
    {
        public static Pointer current { get; } = new();
        public ButtonControl press { get; } = new();
        public Vector2Control position { get; } = new();
    }

    public class Keyboard
    {
        public static Keyboard current { get; } = new();

        /// <summary>Not Unity's.</summary>
        public Key Pressed { get; set; }

        public ButtonControl this[Key key] => new() { wasPressedThisFrame = key == Pressed };
    }
}
