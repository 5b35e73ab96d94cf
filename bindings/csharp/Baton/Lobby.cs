using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Baton.Native;

namespace Baton
{
    /// <summary>Describes a room of a lobby's.</summary>
    public unsafe struct Listing
    {
        /// <summary>Like "K7WM-4RXH". The server sets it, and the two counts.</summary>
        public string Code;
        public int Players, Watchers;
        /// <summary>The most players, from 2 to 256, for good. The default is the server's: 16.</summary>
        public int Size;
        /// <summary>It is in lists, and found by quick match. Otherwise it takes the code.</summary>
        public bool Listed;
        /// <summary>Nobody else gets in.</summary>
        public bool Locked;
        /// <summary>The game's own: up to 16, with 1,024 bytes of text in all.</summary>
        public Dictionary<string, string> Properties;

        internal readonly NativeListing ToNative(Scratch scratch) => new NativeListing
        {
            Size = Size, Listed = Listed, Locked = Locked, Properties = Flatten(Properties, scratch), PropertyCount = Properties?.Count ?? 0,
        };

        internal static NativeListingProperty* Flatten(Dictionary<string, string> properties, Scratch scratch)
        {
            if (properties == null) return null;
            NativeListingProperty* first = scratch.Take<NativeListingProperty>(properties.Count), next = first;
            foreach (var pair in properties) *next++ = new NativeListingProperty { Key = scratch.CString(pair.Key), Value = scratch.CString(pair.Value) };
            return first;
        }

        internal static Listing From(in NativeListing native)
        {
            var properties = new Dictionary<string, string>();
            for (int i = 0; i < native.PropertyCount; i++) properties[Text(native.Properties[i].Key)] = Text(native.Properties[i].Value);
            return new Listing
            {
                Code = Text(native.Code), Players = native.Players, Watchers = native.Watchers, Size = native.Size,
                Listed = native.Listed, Locked = native.Locked, Properties = properties,
            };
        }

        internal static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";
    }

    /// <summary>Picks among the listed rooms that have our game. The default takes them all.</summary>
    public unsafe struct RoomQuery
    {
        /// <summary>Unless it is zero, it must be the room's.</summary>
        public int Size;
        /// <summary>Each must be the room's.</summary>
        public Dictionary<string, string> Properties;
        /// <summary>For a list: leaves out the rooms that are full or locked.</summary>
        public bool Vacant;
        /// <summary>The Next of the page before.</summary>
        public string After;
        /// <summary>The most rooms on a page: up to 50, and 20 by default.</summary>
        public int Limit;

        internal readonly NativeRoomQuery ToNative(Scratch scratch) => new NativeRoomQuery
        {
            Size = Size, Vacant = Vacant, After = scratch.CString(After), Limit = Limit,
            Properties = Listing.Flatten(Properties, scratch), PropertyCount = Properties?.Count ?? 0,
        };
    }

    /// <summary>Some of the rooms that a query picks, in the order of their codes.</summary>
    public struct RoomPage
    {
        /// <summary>Other players wrote their properties, so show those as text.</summary>
        public Listing[] Rooms;
        /// <summary>Counts those on all pages.</summary>
        public int Total;
        /// <summary>It is empty on the last page.</summary>
        public string Next;
    }

    /// <summary>A question that <see cref="Room.ListRooms"/> has put to a lobby, and no frame waits for.</summary>
    public sealed unsafe class RoomSearch : IDisposable
    {
        readonly ulong handle;
        bool disposed;

        internal RoomSearch(ulong handle) => this.handle = handle;

        /// <summary>Returns Joining, and then Ok with the page, or why there is none.</summary>
        public Result Page(out RoomPage page)
        {
            NativeRoomPage native = default;
            Result result = baton_search_page(handle, &native).InPlay();
            page = new RoomPage { Rooms = native.RoomCount == 0 ? Array.Empty<Listing>() : new Listing[native.RoomCount], Total = native.Total, Next = Listing.Text(native.Next) };
            for (int i = 0; i < page.Rooms.Length; i++) page.Rooms[i] = Listing.From(native.Rooms[i]);
            return result;
        }

        /// <summary>It does not wait, even for a search that is under way.</summary>
        public void Dispose()
        {
            if (!disposed) baton_search_free(handle);
            disposed = true;
        }
    }

    public abstract unsafe partial class Room
    {
        /// <summary>Starts to ask a lobby for a page of its listed rooms, and returns at once. Poll <see cref="RoomSearch.Page"/>, and dispose of the search.</summary>
        public static RoomSearch ListRooms(string url, RoomQuery query = default, Config config = null)
        {
            CheckLibrary();
            config ??= new Config();
            Scratch scratch = Scratch.Fresh();
            ulong search;
            baton_list_rooms(scratch.CString(url), scratch.One(query.ToNative(scratch)), scratch.One(config.ToNative(scratch, config.Axes)), &search).Must();
            return new RoomSearch(search);
        }
    }
}
