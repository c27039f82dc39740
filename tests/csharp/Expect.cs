using System;
using System.Collections.Generic;
using Cuelight.Double;

namespace Cuelight.Tests
{
    public static class Expect
    {
        public static void True(bool condition, string what = "it should be true")
        {
            if (!condition)
            {
                throw new InvalidOperationException(what);
            }
        }

        public static void Same(object expected, object found) => True(Equals(expected, found), $"expected <{expected}>, found <{found}>");

        public static void Near(double expected, double found) => True(Math.Abs(expected - found) < 1e-3, $"expected {expected}, found {found}");

        public static void Has(string part, string found) => True(found.Contains(part), $"expected <{part}> in <{found}>");

        /// <summary>Checks a list, and empties it for the next check.</summary>
        public static void Took(List<string> found, params string[] expected)
        {
            Same(string.Join(" / ", expected), string.Join(" / ", found));
            found.Clear();
        }

        /// <summary>The engine's log has one entry for each of these, which contains it.</summary>
        public static void Logged(params string[] parts)
        {
            Same(parts.Length, Engine.Log.Count);
            for (int i = 0; i < parts.Length; i++)
            {
                Has(parts[i], Engine.Log[i]);
            }
            Engine.Log.Clear();
        }

        public static T Throws<T>(Action action)
            where T : Exception
        {
            try
            {
                action();
            }
            catch (T expected)
            {
                return expected;
            }
            throw new InvalidOperationException($"expected {typeof(T).Name}");
        }

        public static void Refused(ErrorCode code, string part, Action action)
        {
            var refusal = Throws<CuelightException>(action);
            Same(code, refusal.Code);
            Has(part, refusal.Message);
        }

        public static void NoGarbage(Action action)
        {
            // The first few calls fill caches.
            for (int i = 0; i < 10; i++)
            {
                action();
            }
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 2000; i++)
            {
                action();
            }
            long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
            Same(0L, garbage);
        }
    }
}
