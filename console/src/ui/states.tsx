/** What a part of the page shows while it loads, when it has nothing, and when it fails. */
import type { UseQueryResult } from "@tanstack/react-query";
import { Inbox, type LucideIcon, TriangleAlert } from "lucide-react";
import { Component, type ReactElement, type ReactNode } from "react";
import { ApiError, isPassing, messageOf } from "../app/api.js";

export function Loading(): ReactElement {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

interface EmptyProps {
  title: string;
  Icon?: LucideIcon;
  children?: ReactNode;
}

export function Empty({ title, Icon = Inbox, children }: EmptyProps): ReactElement {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Failure({ error, retry }: { error: unknown; retry?: () => void }): ReactElement {
  return (
    <div role="alert">
      <Empty
        Icon={TriangleAlert}
        title={error instanceof ApiError ? error.problem.title : "This did not load"}
      >
        <p>{messageOf(error)}</p>
        {retry && isPassing(error) && (
          <button type="button" onClick={retry}>
            Try again
          </button>
        )}
      </Empty>
    </div>
  );
}

interface LoadedProps<Data> {
  query: Pick<UseQueryResult<Data>, "data" | "error"> & { refetch(): unknown };
  children: (data: Data) => ReactNode;
}

/** What has loaded stays on the page while the service is away. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  if (error && (data === undefined || !isPassing(error)))
    return <Failure error={error} retry={() => refetch()} />;
  return data === undefined ? <Loading /> : children(data);
}

/** A fault in one screen, or a script that an upgrade has replaced, leaves the rest working. */
export class Boundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    if (!this.state.failed) return this.props.children;
    return (
      <Empty Icon={TriangleAlert} title="This screen could not be shown">
        <p>No decision is lost.</p>
        <button type="button" onClick={() => location.reload()}>
          Reload
        </button>
      </Empty>
    );
  }
}
