// Runs the samples that are named, or all. They play with the package that is made from content.json.

using Sinew;
using Sinew.Samples;

var samples = new Dictionary<string, Action<Asset>>
{
    ["locomotion"] = Locomotion.Run,
    ["interaction"] = Interaction.Run,
    ["equipment"] = Equipment.Run,
};

try
{
    using var package = Asset.Load("out/content.sinew");
    foreach (var name in args.Length > 0 ? args : [.. samples.Keys])
    {
        Helpers.Expect(samples.ContainsKey(name), $"there is no sample \"{name}\": try {string.Join(", ", samples.Keys)}");
        samples[name](package);
    }
    return 0;
}
catch (Exception failure) when (failure is SinewException or InvalidOperationException)
{
    Console.Error.WriteLine($"error: {failure.Message}");
    return 1;
}
