#nullable enable
using System.Collections.Generic;

namespace Cuelight
{
    /// <summary>A list that callbacks may change while it is being walked, and that makes no garbage.</summary>
    internal sealed class Roster<T>
        where T : class
    {
        private readonly List<T?> items = new();
        private readonly Dictionary<T, int> places = new();
        private int walkers;

        public void Add(T item)
        {
            if (!places.ContainsKey(item))
            {
                CloseGaps();
                places.Add(item, items.Count);
                items.Add(item);
            }
        }

        public void Remove(T item)
        {
            if (places.Remove(item, out int place))
            {
                items[place] = null;
            }
        }

        public Walker GetEnumerator()
        {
            CloseGaps();
            return new Walker(this);
        }

        private void CloseGaps()
        {
            if (walkers == 0 && items.Count > places.Count * 2)
            {
                items.RemoveAll(item => item == null);
                for (int i = 0; i < items.Count; i++)
                {
                    places[items[i]!] = i;
                }
            }
        }

        /// <summary>Passes over what is added or removed during the walk.</summary>
        public ref struct Walker
        {
            private readonly Roster<T> roster;
            private readonly int end;
            private int place;

            public Walker(Roster<T> roster)
            {
                (this.roster, end, place) = (roster, roster.items.Count, -1);
                roster.walkers++;
            }

            public readonly T Current => roster.items[place]!;

            public bool MoveNext()
            {
                do
                {
                    place++;
                }
                while (place < end && roster.items[place] == null);
                return place < end;
            }

            public readonly void Dispose() => roster.walkers--;
        }
    }
}
