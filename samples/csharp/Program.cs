// A whole frame loop for a thousand characters: Crowd [MODEL]

using Sinew.Samples;

const int FrameCount = 120;

try
{
    Expect(args.Length <= 1, "usage: Crowd [MODEL]");
    Check(sinew_version_check(SINEW_VERSION));
    using var rig = args.Length == 1 ? Rig.Load(args[0]) : Rig.Make();
    using var crowd = new Crowd(rig);
    var (start, firstHash) = (crowd.Snapshot(), crowd.StateHash());

    var (loops, allocated) = (0, 0L);
    for (var frame = 0; frame < FrameCount; frame++)
    {
        var before = GC.GetAllocatedBytesForCurrentThread();
        crowd.Play(frame);
        crowd.Step();
        crowd.Fetch();
        loops += crowd.CountLoops();
        // The first frame binds the native calls.
        allocated += frame == 0 ? 0 : GC.GetAllocatedBytesForCurrentThread() - before;
    }
    var lastHash = crowd.StateHash();
    Expect(lastHash != firstHash, "nothing moved");
    Expect(allocated == 0, "the frames made garbage");

    // Roll back and play again, this time on the thread pool. Every bit must come out the same.
    var palettes = crowd.Palettes.SelectMany(matrices => matrices).ToArray();
    crowd.Restore(start);
    for (var frame = 0; frame < FrameCount; frame++)
    {
        crowd.Play(frame);
        crowd.StepInParallel();
    }
    crowd.Fetch();
    Expect(crowd.StateHash() == lastHash, "the replay ended in another state");
    Expect(crowd.Palettes.SelectMany(matrices => matrices).SequenceEqual(palettes), "the replay gave other palettes");

    Console.WriteLine($"{Crowd.Size} characters, {FrameCount} frames, {loops} loops");
    Console.WriteLine($"state hash {lastHash:x16}");
    return 0;
}
catch (InvalidOperationException failure)
{
    Console.Error.WriteLine($"error: {failure.Message}");
    return 1;
}
