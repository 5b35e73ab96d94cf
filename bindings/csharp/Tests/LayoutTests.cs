using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Text.RegularExpressions;
using Baton;
using static Program;

/// <summary>Holds the binding to the layout that the Go side's tests write.</summary>
static class LayoutTests
{
    const BindingFlags All = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    static Type Named(params string[] names) => names.Select(name => typeof(World).Assembly.GetType("Baton." + name, false, true)).First(t => t != null);

    static Type Struct(string name) => Named("Native" + name, name, name + "Id", "Room" + name, "State" + name, "Body" + name, "Joint" + name);

    static string[][] Lines(string kind) =>
        File.ReadLines(Library + "/testdata/layout.txt").Select(line => line.Split(' ', '.')).Where(words => words[0] == kind).ToArray();

    // Marshal would tell how a struct is copied, and not how it lies in memory.
    static int Measure(Action<ILGenerator> emit)
    {
        var method = new DynamicMethod("measure", typeof(int), null, typeof(World).Module, true);
        ILGenerator il = method.GetILGenerator();
        emit(il);
        il.Emit(OpCodes.Conv_I4);
        il.Emit(OpCodes.Ret);
        return (int)method.Invoke(null, null);
    }

    static int SizeOf(Type type) => type.IsPointer ? IntPtr.Size : Measure(il => il.Emit(OpCodes.Sizeof, type));

    static int OffsetOf(FieldInfo field) => Measure(il =>
    {
        LocalBuilder local = il.DeclareLocal(field.DeclaringType);
        il.Emit(OpCodes.Ldloca, local);
        il.Emit(OpCodes.Ldflda, field);
        il.Emit(OpCodes.Ldloca, local);
        il.Emit(OpCodes.Sub);
    });

    public static void StructsLieAsInGo()
    {
        Check(Lines("struct").Length > 30);
        foreach (string[] s in Lines("struct")) Check(SizeOf(Struct(s[1])) == int.Parse(s[2]), s[1]);
        foreach (string[] f in Lines("field"))
        {
            FieldInfo field = Struct(f[1]).GetField(f[2].Replace("_", ""), All | BindingFlags.IgnoreCase);
            Check(field != null && OffsetOf(field) == int.Parse(f[3]) && SizeOf(field.FieldType) == int.Parse(f[4]), f[1] + "." + f[2]);
        }
    }

    public static void EnumsAreTheHeaders()
    {
        foreach (string[] c in Lines("const"))
        {
            string[] words = c[1].Split('_');
            if (words.Length == 2 || words[1] == "MAX" || c[1] == "BATON_HAND_JOINTS") continue;
            Type type = words[1] == "ERR" ? typeof(Result) : Named(words[1] + "Kind", "Body" + words[1], words[1], words[1] + "s");
            Check((int)Enum.Parse(type, string.Concat(words.Skip(2)), true) == int.Parse(c[2]), c[1]);
        }
    }

    public static void EveryFunctionIsImported()
    {
        MatchCollection functions = Regex.Matches(File.ReadAllText(Library + "/baton.h"), @"^BatonResult (\w+)\(([^)]*)", RegexOptions.Multiline);
        Check(functions.Count > 70);
        foreach (Match f in functions)
        {
            bool[] pointers = Named("Native").GetMethod(f.Groups[1].Value, All)?.GetParameters().Select(p => p.ParameterType.IsPointer).ToArray();
            Check(pointers != null && pointers.SequenceEqual(f.Groups[2].Value.Split(',').Select(p => p.Contains('*'))), f.Groups[1]);
        }
    }
}
