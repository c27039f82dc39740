#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Cuelight
{
    /// <summary>Finds a project's files as `cuel` does, so that both bake the same pack.</summary>
    internal static class SourceFiles
    {
        /// <summary>The file that <paramref name="path"/> names, or the scripts below that folder.</summary>
        public static List<string> Below(string root, string path)
        {
            if (!Directory.Exists(Path.Combine(root, path)))
            {
                return new List<string> { path };
            }
            string folder = path.TrimEnd('/');
            var files = Walk(root, folder is "" or "." ? "" : folder + "/").ToList();
            files.Sort((left, right) => Encoding.UTF8.GetBytes(left).AsSpan().SequenceCompareTo(Encoding.UTF8.GetBytes(right)));
            return files.Count > 0 ? files : throw new IOException("the folder has no .xml files");
        }

        private static IEnumerable<string> Walk(string root, string prefix) =>
            new DirectoryInfo(Path.Combine(root, prefix))
                .EnumerateFileSystemInfos()
                .Where(entry => entry.Name[0] != '.')
                .Where(entry => entry is DirectoryInfo || entry.Extension.Equals(".xml", StringComparison.OrdinalIgnoreCase))
                .SelectMany(entry => entry is DirectoryInfo ? Walk(root, $"{prefix}{entry.Name}/") : new[] { prefix + entry.Name });
    }
}
