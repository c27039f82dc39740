using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Cuelight.Unity")]
[assembly: InternalsVisibleTo("Cuelight.Tests")]
