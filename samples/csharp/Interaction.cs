using System.Numerics;
using static Sinew.Samples.Helpers;

namespace Sinew.Samples;

/// <summary>Two players say what they are willing to do, and Sinew finds the tackle that fits.</summary>
internal static class Interaction
{
    public static void Run(Asset package)
    {
        using var world = new World();
        var runner = AddPlayer(world, package, Standing(0, 0), 4, "runner");
        var tackler = AddPlayer(world, package, Standing(4.1, -2.6, -0.37f), 5.6f, "tackler");

        // Only somebody who has the ball may be tackled. When nothing starts, ask why.
        var rejections = new ItemList<SinewRejection>();
        world.Step(FrameTime);
        world.GetInteractionRejections(runner, rejections);
        Expect(rejections.ToArray().Any(it => it.Reason == SinewRejectionReason.MissingTag), "a runner without the ball was not refused");
        world.SetInteractionTags(runner, new[] { Library.Name("ball") });

        var events = new ItemList<SinewEvent>();
        var (chosen, grip, ended) = (0ul, float.PositiveInfinity, false);
        for (var frame = 0; frame < 400 && !ended; frame++)
        {
            world.Step(FrameTime);
            world.GetEvents(events);
            foreach (ref var happened in events)
            {
                switch (happened.Kind)
                {
                    case SinewEventKind.InteractionStarted:
                        chosen = happened.Name;
                        break;
                    case SinewEventKind.InteractionContact:
                        // Here the game would play a sound, or knock the ball loose.
                        grip = Vector3.Distance(world.Locate(tackler, "hand_l"), world.Locate(runner, "spine"));
                        break;
                    case SinewEventKind.InteractionEnded:
                        ended = true;
                        break;
                }
            }
        }
        Console.WriteLine($"interaction: at the contact, the tackler's hand is {grip:f2} m from the runner's spine");
        Expect(chosen == Library.Name("tackle_left"), "the tackle from the left was not chosen");
        Expect(grip < 0.35f, "the hand did not reach the runner");
        Expect(ended, "the tackle did not play to its end");
    }

    private static SinewObject AddPlayer(World world, Asset package, SinewWorldTransform place, float speed, string role)
    {
        var player = world.Spawn(package.Find("skeleton", "athlete"), place, package.Find("graph", "running"), package.Find("interactions", "tackles"));
        var value = new SinewValue { Kind = SinewValueKind.Float, Number = speed };
        world.SetParameters(new[] { new SinewParameterUpdate { Object = player, Name = Library.Name("speed"), Value = value } });
        var request = new SinewInteractionRequest { Kind = Library.Name("tackle"), Role = Library.Name(role), Flags = SinewRequest.Once };
        world.SetInteractionRequests(player, new[] { request });
        return player;
    }
}
