#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Threading.Tasks;

namespace Cuelight
{
    /// <summary>A command as a class. A new one is made for each use, with its public fields set from the arguments.</summary>
    public interface INode
    {
        /// <summary>Returns null when done, or a coroutine or task for the conversation to wait for.</summary>
        object? Perform(Command command);
    }

    /// <summary>The game's own commands and functions, by name without regard to case. A later binding replaces an earlier.</summary>
    public sealed class Nodes
    {
        private const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        private readonly Dictionary<string, Func<Command, object?>> handlers = new(StringComparer.OrdinalIgnoreCase);

        public void Add(string name, Action<Command> command) => handlers[name] = given =>
        {
            command(given);
            return null;
        };

        /// <summary>The conversation waits for the task.</summary>
        public void Add(string name, Func<Command, Task> command) => handlers[name] = command;

        /// <summary>The conversation waits for the coroutine.</summary>
        public void Add(string name, Func<Command, IEnumerator> command) => handlers[name] = command;

        public void AddFunction(string name, Func<Command, Value> function) => handlers[name] = call => function(call);

        /// <summary>Binds a class under its own name, or the one in its [Node].</summary>
        public void Add<T>()
            where T : class, INode, new()
        {
            FieldInfo[] fields = typeof(T).GetFields(BindingFlags.Public | BindingFlags.Instance);
            handlers[NameOf(typeof(T))] = command =>
            {
                var node = new T();
                foreach (FieldInfo field in fields)
                {
                    if (Conversions.TryArgument(command, field.Name, field.FieldType, out object? value))
                    {
                        field.SetValue(node, value);
                    }
                }
                return node.Perform(command);
            };
        }

        /// <summary>Binds each [Node] method of an object or, given a <see cref="Type"/>, its static ones.</summary>
        public void AddMethods(object target)
        {
            var found = new Dictionary<string, MethodInfo>(StringComparer.OrdinalIgnoreCase);
            foreach (MethodInfo method in MarkedMethods(target))
            {
                if (method.ReturnType == typeof(void) && method.IsDefined(typeof(AsyncStateMachineAttribute)))
                {
                    throw new ArgumentException($"{method.DeclaringType}.{method.Name} is async void, which cannot be waited for. Return a Task.", nameof(target));
                }
                if (!found.TryAdd(NameOf(method), method) && found[NameOf(method)].DeclaringType == method.DeclaringType)
                {
                    throw new ArgumentException($"{method.DeclaringType} has two nodes named '{NameOf(method)}'.", nameof(target));
                }
            }
            foreach (var (name, method) in found)
            {
                ParameterInfo[] parameters = method.GetParameters();
                handlers[name] = command => Invoke(method, method.IsStatic ? null : target, parameters, command);
            }
        }

        public bool Remove(string name) => handlers.Remove(name);

        internal Func<Command, object?>? Find(string name) => handlers.GetValueOrDefault(name);

        private static string NameOf(MemberInfo member) => member.GetCustomAttribute<NodeAttribute>()?.Name ?? member.Name;

        /// <summary>Those of a derived class come first.</summary>
        private static IEnumerable<MethodInfo> MarkedMethods(object target)
        {
            BindingFlags flags = Declared | BindingFlags.Static | (target is Type ? 0 : BindingFlags.Instance);
            for (Type? type = target as Type ?? target.GetType(); type != null; type = type.BaseType)
            {
                foreach (MethodInfo method in type.GetMethods(flags).Where(method => method.IsDefined(typeof(NodeAttribute), inherit: false)))
                {
                    yield return method;
                }
            }
        }

        private static object? Invoke(MethodInfo method, object? target, ParameterInfo[] parameters, Command command)
        {
            object?[] values = new object?[parameters.Length];
            for (int i = 0; i < values.Length; i++)
            {
                ParameterInfo parameter = parameters[i];
                if (!Conversions.TryArgument(command, parameter.Name!, parameter.ParameterType, out values[i]))
                {
                    values[i] = parameter.HasDefaultValue
                        ? parameter.DefaultValue
                        : throw new CuelightException(ErrorCode.NotFound, $"<{command.Name}> has no '{parameter.Name}', which {method.DeclaringType}.{method.Name} needs");
                }
            }
            try
            {
                return method.Invoke(target, values);
            }
            catch (TargetInvocationException wrapper)
            {
                ExceptionDispatchInfo.Capture(wrapper.InnerException!).Throw();
                throw;
            }
        }
    }
}
