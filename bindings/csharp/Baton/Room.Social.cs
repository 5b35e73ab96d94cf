using System;
using static Baton.Native;

namespace Baton
{
    /// <summary>An avatar with all else that is tracked of its player. Its spans are good until Skeletons is next called, or the room is disposed.</summary>
    public unsafe struct Skeleton
    {
        /// <summary>How many joints a hand has. They are in the order of OpenXR's XrHandJointEXT.</summary>
        public const int HandJoints = 26;

        NativeSkeleton native;

        /// <summary>The head and the hands, and whose they are. Every pose here is in the world.</summary>
        public readonly Avatar Avatar => native.Avatar;

        /// <summary>It is empty while that hand's fingers are not tracked.</summary>
        public readonly ReadOnlySpan<Pose> LeftJoints => new Span<Pose>(native.LeftJoints, (int)native.LeftJointCount);

        /// <summary>Likewise.</summary>
        public readonly ReadOnlySpan<Pose> RightJoints => new Span<Pose>(native.RightJoints, (int)native.RightJointCount);

        /// <summary>Whatever that player's game tracks besides, such as hips and feet: up to 16.</summary>
        public readonly ReadOnlySpan<Pose> Points => new Span<Pose>(native.Points, (int)native.PointCount);

        /// <summary>Mirrors it in place, in memory that is ours to change: a scratch copy, or what the library has lent.</summary>
        internal static void Flip(Axes axes, ref NativeSkeleton s)
        {
            s.Avatar = axes.Flip(s.Avatar);
            axes.Flip(new Span<Pose>(s.LeftJoints, (int)s.LeftJointCount));
            axes.Flip(new Span<Pose>(s.RightJoints, (int)s.RightJointCount));
            axes.Flip(new Span<Pose>(s.Points, (int)s.PointCount));
        }

        internal void Flip(Axes axes) => Flip(axes, ref native);
    }

    public abstract unsafe partial class Room
    {
        readonly ListBuffer<Skeleton> skeletons = new ListBuffer<Skeleton>(baton_skeletons);
        readonly ListBuffer<VoiceFrame> speech = new ListBuffer<VoiceFrame>(baton_hear);

        /// <summary>Is SetAvatar with fingers, and up to 16 tracked points. Every pose is in the world. A hand has Skeleton.HandJoints, or none.</summary>
        public Result SetSkeleton(Avatar avatar, ReadOnlySpan<Pose> leftJoints, ReadOnlySpan<Pose> rightJoints, ReadOnlySpan<Pose> points = default)
        {
            Scratch scratch = Scratch.Fresh();
            var native = new NativeSkeleton
            {
                Avatar = avatar,
                LeftJoints = scratch.Copy(leftJoints), LeftJointCount = leftJoints.Length,
                RightJoints = scratch.Copy(rightJoints), RightJointCount = rightJoints.Length,
                Points = scratch.Copy(points), PointCount = points.Length,
            };
            Skeleton.Flip(Axes, ref native);
            return baton_set_skeleton(Handle, &native).InPlay();
        }

        /// <summary>Is Avatars with fingers and tracked points.</summary>
        public ReadOnlySpan<Skeleton> Skeletons(double displayTime)
        {
            Span<Skeleton> all = skeletons.Read(Handle, displayTime);
            foreach (ref Skeleton skeleton in all) skeleton.Flip(Axes);
            return all;
        }

        /// <summary>Sends the next 20 ms of our microphone as an Opus frame of up to 400 bytes, unless it is silence. The level is its root mean square, from 0 to 1. If you stop, give an empty frame last.</summary>
        public Result Speak(ReadOnlySpan<byte> frame, float level) => baton_speak(Handle, Scratch.Fresh().Data(frame), level).InPlay();

        /// <summary>Takes the frames of speech that are due. Call it every frame, and keep a decoder for each player.</summary>
        public ReadOnlySpan<VoiceFrame> Hear(double now) => speech.Read(Handle, now);

        /// <summary>How loud a player is, or we are, from 0 to 1: for a mouth.</summary>
        public float VoiceLevel(PeerId peer)
        {
            float level = 0;
            baton_voice_level(Handle, peer, &level).InPlay();
            return level;
        }

        /// <summary>Has a player's speech not sent to us, or with None nobody's. With our own id, ours is sent to nobody.</summary>
        public Result Mute(PeerId peer, bool muted = true) => baton_mute(Handle, peer, muted).InPlay();

        /// <summary>Has us sent only the speech of those whose heads are so near. Zero, as at first, is any distance.</summary>
        public Result SetHearingRange(float metres) => baton_set_hearing_range(Handle, metres).InPlay();
    }
}
