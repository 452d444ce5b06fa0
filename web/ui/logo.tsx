import logoUrl from "./logo.svg";

export const Logo = ({ className }: { className: string }) => <img src={logoUrl} alt="" className={className} />;
