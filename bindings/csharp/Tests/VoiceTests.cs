using System;
using System.Collections.Generic;
using System.Linq;
using Baton;
using static Program;

/// <summary>Voice and skeletons. Each call is made in Unity's axes, and seen in both.</summary>
static class VoiceTests
{
    static Avatar At(float z) => new Avatar { Head = Pose.At(0, 1.6f, z), Left = Pose.At(-0.3f, 1, z), Right = Pose.At(0.3f, 1, z) };

    public static void ASkeletonIsMirrored()
    {
        using var rig = new Rig(own: Axes.Unity);
        Pose[] joints = Enumerable.Range(0, Skeleton.HandJoints).Select(i => Pose.At(0.3f, 1, 2 + 0.01f * i)).ToArray();
        joints[25].Rotation = new Quat(0.6f, 0, 0, 0.8f);
        Throws(Result.Invalid, () => rig.Unity.SetSkeleton(At(2), joints.AsSpan(1), default));
        rig.Unity.SetSkeleton(At(2), default, joints, new[] { Pose.At(0, 0.9f, 3) }).Must();
        Near(joints[0].Position, 0.3f, 1, 2);
        rig.Play(90);
        foreach ((Room room, int sign) in new (Room, int)[] { (rig.Godot, -1), (rig.Own, 1), (rig.Own, 1) })
        {
            Skeleton seen = room.Skeletons(rig.Now).ToArray().Single();
            Check(seen.Avatar.Peer == rig.Unity.Self && seen.LeftJoints.IsEmpty && seen.RightJoints.Length == Skeleton.HandJoints);
            Near(seen.Avatar.Head.Position, 0, 1.6f, 2 * sign);
            Near(seen.RightJoints[25].Position, 0.3f, 1, 2.25f * sign);
            Near(seen.Points[0].Position, 0, 0.9f, 3 * sign);
            Check(Math.Abs(seen.RightJoints[25].Rotation.X - 0.6f * sign) < 0.02, seen.RightJoints[25].Rotation);
        }
    }

    /// <summary>Has Unity say twenty frames, and returns the first byte of each that Own played.</summary>
    static List<byte> Talk(Rig rig)
    {
        var heard = new List<byte>();
        rig.Play(20);
        for (int tick = 0, frame = 0; tick < 90; tick++)
        {
            if (frame <= 20 && tick >= frame * 1.8) rig.Unity.Speak(frame++ < 20 ? new byte[] { (byte)frame, 0, 0 } : default, 0.25f).Must();
            rig.Play(1);
            foreach (VoiceFrame f in rig.Own.Hear(rig.Now))
            {
                Check(f.Peer == rig.Unity.Self && !f.Lost && Math.Abs(rig.Own.VoiceLevel(f.Peer) - 0.25) < 0.01);
                heard.Add(f.Data.Span[0]);
            }
        }
        return heard;
    }

    public static void SpeechIsHeardUnlessMutedOrOutOfRange()
    {
        using var rig = new Rig();
        rig.Unity.SetAvatar(At(3)).Must();
        rig.Own.SetAvatar(At(3)).Must();
        List<byte> heard = Talk(rig);
        Check(heard.Count >= 18 && heard[0] == 1 && heard[^1] == 20, heard.Count);
        rig.Own.Mute(rig.Unity.Self).Must();
        Check(Talk(rig).Count == 0);
        rig.Own.Mute(rig.Unity.Self, false).Must();
        rig.Own.SetHearingRange(5).Must();
        Check(Talk(rig).Count == 0);
        rig.Own.SetHearingRange(7).Must();
        Check(Talk(rig).Count >= 18);

        using var older = new Rig(protocol: 1);
        Check(older.Unity.Speak(new byte[9], 0.1f) == Result.Incompatible);
    }
}
