namespace Sinew
{
    public partial struct SinewQuat
    {
        /// <summary>No turn.</summary>
        public static SinewQuat Identity => new SinewQuat(0, 0, 0, 1);
    }

    public partial struct SinewTransform
    {
        /// <summary>No change.</summary>
        public static SinewTransform Identity => new SinewTransform(default, SinewQuat.Identity, new SinewVec3(1, 1, 1));
    }

    public partial struct SinewWorldTransform
    {
        /// <summary>At the origin, unturned and unscaled.</summary>
        public static SinewWorldTransform Identity => At(0, 0, 0);

        /// <summary>At a position, unturned and unscaled.</summary>
        public static SinewWorldTransform At(double x, double y, double z) =>
            new SinewWorldTransform(new SinewPosition(x, y, z), SinewQuat.Identity, 1);
    }
}
