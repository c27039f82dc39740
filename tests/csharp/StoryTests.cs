using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using static Cuelight.Tests.Expect;

namespace Cuelight.Tests
{
    /// <summary>Plays each story of tests/stories, and compares what it would print with the transcript.</summary>
    public sealed class StoryTests
    {
        private readonly List<string> written = new();
        private readonly string[] file;
        private readonly string[] expected;

        private StoryTests(string path)
        {
            file = File.ReadAllLines(path);
            expected = file.Where(line => line.Length > 0 && line[0] is not ('#' or '@')).ToArray();
        }

        public static void EveryTranscriptPlays()
        {
            string[] paths = Directory.GetFiles(Program.PathTo("tests/stories"), "*.transcript");
            True(paths.Length > 10);
            foreach (string path in paths)
            {
                var story = new StoryTests(path);
                story.Run(Path.Combine(Path.GetDirectoryName(path), Path.GetFileName(path).Split('.')[0]));
                Took(story.written, story.expected);
            }
        }

        private static string Labelled(string label, string text) => text.Length > 0 ? $" #{label}={text}" : "";

        private static string Show(Value value) => value.Kind switch
        {
            ValueKind.String => $"\"{value}\"",
            ValueKind.Float when (double)value % 1 == 0 => $"{value}.0",
            _ => value.ToString(),
        };

        private static string Element(string name, Arguments arguments, string text) =>
            name + string.Concat(Enumerable.Range(0, arguments.Count).Select(i => $" {arguments[i].Name}={Show(arguments[i].Value)}")) + (text.Length > 0 ? $" \"{text}\"" : "");

        private string Directive(string name) => file.FirstOrDefault(line => line.StartsWith(name, StringComparison.Ordinal))?.Substring(name.Length);

        private void Run(string story)
        {
            using var compiler = new Compiler();
            if (File.Exists(story + ".cueproj"))
            {
                compiler.AddProject(story + ".cueproj");
            }
            else
            {
                compiler.AddSource(Path.GetFileName(story) + ".xml", File.ReadAllBytes(story + ".xml"));
            }
            try
            {
                using Pack pack = compiler.Finish();
                Play(pack);
            }
            catch (CompileException failure)
            {
                written.AddRange(failure.Diagnostics.Select(found => $"! {found.File}:{found.Line}:{found.Column} {found.Code}"));
            }
        }

        private void Play(Pack pack)
        {
            using var stage = new Stage(pack, ulong.Parse(Directive("@seed ") ?? "0", CultureInfo.InvariantCulture));
            stage.Experiences.Loader = new RecordingLoader();
            stage.Experiences.Assign(onNextTick: true);
            stage.Tick(0, 0);
            using var runner = new Runner(stage);
            runner.Load(Directive("@start ") ?? pack.BlockAt(0));
            try
            {
                while (written.LastOrDefault() != "(end)" && written.Count <= expected.Length)
                {
                    Step step = runner.Step();
                    Perform(runner, step);
                    Obey(runner, step);
                }
            }
            catch (CuelightException failure) when (failure.Code == ErrorCode.Script)
            {
                written.Add("(failed) " + failure.Message);
            }
        }

        private void Perform(Runner runner, Step step)
        {
            string element = Element(step.Name, step.CopyArguments(), step.Text);
            switch (step.Kind)
            {
                case StepKind.Line:
                    string labels = Labelled("id", step.Id) + Labelled("voice", step.Voice) + Labelled("tags", step.Tags);
                    written.AddRange($"{step.Who}: {step.Text.Replace("\n", "\n  | ")}{labels}".Split('\n'));
                    break;
                case StepKind.Command:
                    written.Add($"[{element}]" + (step.Ticket.IsNone ? "" : " (suspend)"));
                    written.AddRange(step.CopyChildren().Select(child => $"{new string(' ', child.Depth * 2)}[{Element(child.Name, child.Arguments, child.Text)}]"));
                    break;
                case StepKind.Camera:
                    written.Add($"({element})");
                    break;
                case StepKind.Call:
                    string given = expected[written.Count].Substring(element.Length + 5);
                    Value answer = step.Returns switch
                    {
                        ValueKind.Bool => given == "true",
                        ValueKind.Int => long.Parse(given, CultureInfo.InvariantCulture),
                        ValueKind.Float => double.Parse(given, CultureInfo.InvariantCulture),
                        _ => (Value)given.Trim('"'),
                    };
                    runner.Answer(answer);
                    written.Add($"? {element} = {Show(answer)}");
                    break;
            }
        }

        private void Obey(Runner runner, Step step)
        {
            switch (step.State)
            {
                case StepState.Move:
                    written.Add("-> " + runner.Block);
                    break;
                case StepState.Next or StepState.Exit:
                    written.Add(step.State == StepState.Next ? "--" : "(end)");
                    break;
                case StepState.Choose:
                    written.AddRange(step.CopyOptions().Select((option, i) =>
                        $"{(option.IsEnabled ? '*' : 'x')} [{i}] {option.Text}{Labelled("id", option.Id)}{Labelled("tags", option.Tags)}"));
                    runner.Choose(int.Parse(expected[written.Count].Substring(2), CultureInfo.InvariantCulture));
                    written.Add(expected[written.Count]);
                    break;
                case StepState.Suspend when step.WaitSeconds is { } seconds:
                    bool isReal = step.WaitClock == Clock.Real;
                    written.Add($"(wait {(Value)seconds}{(isReal ? " real" : "")})");
                    runner.Stage.Tick(isReal ? 0 : seconds, isReal ? seconds : 0);
                    break;
                case StepState.Suspend:
                    True(runner.Resume(step.Ticket));
                    written.AddRange(step.Kind == StepKind.None ? new[] { "(suspend)" } : Array.Empty<string>());
                    break;
            }
        }
    }
}
