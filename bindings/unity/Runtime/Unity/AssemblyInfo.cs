using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Cuelight.Editor")]
