using System;

namespace Sinew.Tests
{
    internal static class ExceptionTests
    {
        public static void ARefusalHasItsKindAndCause()
        {
            var arm = new Arm();
            Assert.Refused(SinewError.NotFound, () => Library.FindSkeletonJoint(arm.Skeleton, "ellbogen_u"), "ellbogen_ü");
            Assert.Refused(SinewError.Io, () => Asset.Load("no such file.glb"), "no such file.glb");
            Assert.Refused(SinewError.InvalidData, () => Asset.Load("cut.json", new[] { (byte)'{' }), "cut.json");
            Assert.Refused(SinewError.InvalidArgument, () => new World().Step(float.NaN));
            Assert.Refused(SinewError.InvalidArgument, () => new World(default(SinewWorldDesc)));
            Assert.Refused(SinewError.Version, () => Library.CheckVersion(Library.Version + 1000000));
        }

        public static void ARefusedBatchChangesNothing()
        {
            var (arm, world) = (new Arm(), new World());
            var objects = new[] { arm.Spawn(world, 1)[0], arm.Spawn(new World(), 1)[0] };
            var (hash, far) = (world.GetStateHash(), SinewWorldTransform.At(9, 9, 9));
            Assert.Refused(SinewError.InvalidHandle, () => world.SetBases(objects, new[] { far, far }));
            Assert.Equal(hash, world.GetStateHash());
        }

        public static void WhatCouldOverrunNeverReachesNativeCode()
        {
            var (arm, world) = (new Arm(), new World());
            var objects = arm.Spawn(world, 2);
            Assert.Throws<ArgumentException>(() => world.GetBases(objects, new SinewWorldTransform[1]));
            Assert.Throws<ArgumentException>(() => world.GetCurves(objects, new ulong[2], new float[3]));
            Assert.Throws<ArgumentException>(() => world.Deform(objects[0], arm.Mesh, new SinewVec3[3], new SinewVec3[2]));
            Assert.Throws<ArgumentException>(() => Library.FindSkeletonJoint(arm.Skeleton, "shoulder\0blade"));
            Assert.Throws<ArgumentOutOfRangeException>(() => _ = default(SinewMatrix)[16]);
        }

        public static void NullIsRefused()
        {
            Assert.Throws<ArgumentNullException>(() => Library.CreateSkeleton(null));
            Assert.Throws<ArgumentNullException>(() => Library.CreateClip(new ClipDesc { Tracks = new Track[1] }));
            Assert.Refused(SinewError.InvalidArgument, () => Library.FindSkeletonJoint(new Arm().Skeleton, null));
            Assert.Refused(SinewError.InvalidHandle, () => Library.GetClipInfo((Asset)null));
        }
    }
}
