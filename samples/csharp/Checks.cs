using System.Runtime.InteropServices;

namespace Sinew.Samples;

/// <summary>Turns failures into exceptions.</summary>
internal static unsafe class Checks
{
    public static void Check(int status)
    {
        if (status != SINEW_OK)
        {
            throw new InvalidOperationException(Marshal.PtrToStringUTF8((nint)sinew_error_get_message()));
        }
    }

    public static void Expect(bool holds, string complaint)
    {
        if (!holds)
        {
            throw new InvalidOperationException(complaint);
        }
    }
}
