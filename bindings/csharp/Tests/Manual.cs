// The code that docs/reference/own-engine.md quotes. It is compiled, and not run.
using System;
using Baton;

abstract class OwnEngine
{
    protected abstract ReadOnlySpan<Pair> Standing();
    protected abstract ReadOnlySpan<Pair> NearPairs();
    protected abstract void Apply(in Change change);
    protected abstract ReadOnlySpan<Grip> Hands();
    protected abstract void Step(ReadOnlySpan<Grip> grips);
    protected abstract ReadOnlySpan<Impact> ContactsBegun();
    protected abstract void React(in Impact blow);
    protected abstract ReadOnlySpan<Motion> Awake();

    void Tick(Session session, double now)
    {
        session.Tick(now);
        session.Supports(Standing()); // opts in
        session.Contacts(NearPairs());
        foreach (ref readonly Change c in session.Changes()) Apply(c); // mind c.Proxy and c.Carried
        session.Grips(Hands(), out ReadOnlySpan<Grip> grips);
        Step(grips);
        session.Impacts(ContactsBegun(), out ReadOnlySpan<Impact> felt);
        foreach (ref readonly Impact blow in felt) React(blow);
        session.Commit(Awake()); // proxies too
    }
}
