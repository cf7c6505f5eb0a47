/** The frames that every screen is made of. */
import { type ReactElement, type ReactNode, useEffect } from "react";
import { Link } from "wouter";

interface Frame {
  title: string;
  note?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, note, actions, children }: Frame): ReactElement {
  useEffect(() => {
    document.title = `${title} · Onefold`;
  }, [title]);
  return (
    <div className="page">
      <div className="page-head">
        <div>
          <h1>{title}</h1>
          {note && <div className="muted row">{note}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

export function Card({ title, note, actions, children }: Frame): ReactElement {
  return (
    <section className="card">
      <div className="card-head">
        <div>
          <h2>{title}</h2>
          {note && <p className="muted small">{note}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

/** `tabs` gives each one's name by the last part of its address. */
export function Tabs({
  base,
  tabs,
  current,
}: {
  base: string;
  tabs: Record<string, string>;
  current: string;
}): ReactElement {
  return (
    <nav className="tabs" aria-label="Views">
      {Object.entries(tabs).map(([path, name]) => (
        <Link
          key={path}
          href={path ? `${base}/${path}` : base}
          aria-current={path === current ? "page" : undefined}
        >
          {name}
        </Link>
      ))}
    </nav>
  );
}

interface TableProps {
  /** A name that starts with `#` heads a column of numbers, and one in brackets is for screen readers only. */
  columns: string[];
  children: ReactNode;
}

export function Table({ columns, children }: TableProps): ReactElement {
  return (
    <table>
      <thead>
        <tr>
          {columns.map((name) => (
            <th key={name} scope="col" className={name.startsWith("#") ? "number" : undefined}>
              {name.startsWith("[") ? (
                <span className="unseen">{name.slice(1, -1)}</span>
              ) : (
                name.replace(/^#/, "")
              )}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

export function Stat({
  name,
  value,
  note,
}: {
  name: string;
  value: ReactNode;
  note?: ReactNode;
}): ReactElement {
  return (
    <div className="card stat">
      <span className="muted">{name}</span>
      <strong>{value}</strong>
      <span className="muted small">{note}</span>
    </div>
  );
}
